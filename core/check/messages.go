package check

import (
	"slices"

	"gompi/core/call"
	"gompi/core/datatype"
	"gompi/core/p2p"
	"gompi/core/request"
	"gompi/diag"
)

// A memo goes ahead of each message, with the same source and tag. Messages with one envelope are
// matched in the order in which their receives were posted, so the receives take the memos in that
// order, in whatever order they complete.

// announce announces a message that is about to be sent.
func (k *Checker) announce(on *p2p.Channel, b datatype.Buffer, to call.Envelope, deed diag.Deed) {
	if k.inJob(on, to.Rank) {
		k.post(on, saltSend, claim{Deed: deed}.with(b), to.Rank, to.Tag)
	}
}

// retract says that an announced message may never come, after which the receiver cannot tell which
// memo belongs to which of this rank's messages.
func (k *Checker) retract(on *p2p.Channel, dest int) {
	if k.inJob(on, dest) {
		k.post(on, saltVoid, claim{}, dest, 0)
	}
}

type pattern struct {
	context     p2p.Context
	source, tag int
}

// A receive is one that has been posted.
type receive struct {
	// status, if not nil, comes to hold the envelope that the receive has matched.
	status *request.Status

	pattern
	order  int
	buffer datatype.Buffer // with no type, for a matched probe
	deed   diag.Deed
	sent   *claim
	over   bool
	exact  bool // the sizes must be equal, as in a partitioned transfer
}

// expect records a receive that is about to be posted.
func (k *Checker) expect(on *p2p.Channel, b datatype.Buffer, from call.Envelope, deed diag.Deed) *receive {
	r := &receive{pattern: pattern{on.Context, from.Rank, from.Tag}, order: k.tick(), buffer: b, deed: deed}
	k.receives[r.pattern] = append(k.receives[r.pattern], r)
	return r
}

// withdraw forgets a receive that has matched nothing and never will.
func (k *Checker) withdraw(r *receive) {
	if r.over {
		return
	}
	r.over = true
	queue := k.receives[r.pattern]
	for len(queue) > 0 && queue[0].over { // the others go when they come to the front
		queue = queue[1:]
	}
	if k.receives[r.pattern] = queue; len(queue) == 0 {
		delete(k.receives, r.pattern)
	}
}

// abandon forgets a receive whose outcome will not be known.
func (k *Checker) abandon(r *receive) {
	k.lost[r.context] = k.lost[r.context] || !r.over
	k.withdraw(r)
}

// matched compares a receive that has matched a message, or was cancelled, with its send.
func (k *Checker) matched(r *receive) {
	got := r.pattern
	if r.status != nil && r.status.Source >= 0 {
		got.source, got.tag = r.status.Source, r.status.Tag
	}
	switch {
	case r.over:
	case r.status != nil && r.status.Cancelled:
		k.withdraw(r)
	case got.source < 0 || got.tag < 0:
		k.abandon(r)
	default:
		k.matchEarlier(r.order, got)
		k.withdraw(r)
		if sent := k.take(got.context, saltSend, got.source, got.tag); !k.lost[got.context] && !k.memos.Has(got.context.Derive(saltVoid), got.source, 0) {
			r.sent = sent
		}
		if r.buffer.Type != nil {
			k.deliver(r, r.buffer, r.deed)
		}
	}
}

// matchEarlier deals with the older receives that would have taken a message, had they been free.
func (k *Checker) matchEarlier(order int, got pattern) {
	for _, source := range []int{got.source, p2p.AnySource} {
		for _, tag := range []int{got.tag, p2p.AnyTag} {
			for p := (pattern{got.context, source, tag}); len(k.receives[p]) > 0 && k.receives[p][0].order < order; {
				k.matched(k.receives[p][0])
			}
		}
	}
}

// deliver compares the message of a matched probe with the buffer that is to receive it. One that
// does not fit is the library's to report.
func (k *Checker) deliver(r *receive, b datatype.Buffer, deed diag.Deed) {
	switch {
	case r.sent == nil:
	case r.exact && r.sent.Bytes != b.Size():
		k.report(diag.Error, "the two sides of a partitioned transfer differ in size", r.sent.Deed, deed)
	case r.sent.Bytes > 0 && r.sent.Bytes <= b.Size():
		k.compareTypes(*r.sent, claim{Deed: deed}.upTo(b, r.sent.Bytes))
	}
}

// reportUnreceived reports the program's messages that have arrived and that no receive has matched.
func (k *Checker) reportUnreceived() {
	for _, m := range slices.Collect(k.memos.Endpoint.Held()) {
		k.reportUndelivered(&receive{sent: k.take(m.Context, saltSend, m.Source, m.Tag)})
	}
}

// reportUndelivered reports the message of a matched probe that no receive has followed.
func (k *Checker) reportUndelivered(r *receive) {
	if r.sent != nil {
		k.report(diag.Error, "a message was never received", r.sent.Deed)
	}
}
