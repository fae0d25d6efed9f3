package check

import (
	"slices"

	"gompi/core/comm"
	"gompi/core/datatype"
	"gompi/core/p2p"
	"gompi/core/request"
	"gompi/diag"
)

// A memo goes ahead of each message, with the same source and tag. Messages with one envelope are
// matched in the order in which their receives were posted, so the receives take the memos in that
// order, in whatever order they complete.

// Sending announces a message that is about to be sent.
func (k *Checker) Sending(on *comm.Comm, b datatype.Buffer, dest, tag int, deed diag.Deed) {
	if k.inJob(on, dest) {
		k.post(on, saltSend, claim{Deed: deed}.with(b), dest, tag)
	}
}

// Unsent says that an announced message may never come, after which the receiver cannot tell which
// memo belongs to which of this rank's messages.
func (k *Checker) Unsent(on *comm.Comm, dest int) {
	if k.inJob(on, dest) {
		k.post(on, saltVoid, claim{}, dest, 0)
	}
}

type pattern struct {
	context     p2p.Context
	source, tag int
}

// A Receive is one that has been posted.
type Receive struct {
	// Status, if not nil, comes to hold the envelope that the receive has matched.
	Status *request.Status

	pattern
	order  int
	buffer datatype.Buffer // with no type, for a matched probe
	deed   diag.Deed
	sent   *claim
	over   bool
}

// Receiving records a receive that is about to be posted.
func (k *Checker) Receiving(on *comm.Comm, b datatype.Buffer, source, tag int, deed diag.Deed) *Receive {
	k.posts++
	r := &Receive{pattern: pattern{on.Context, source, tag}, order: k.posts, buffer: b, deed: deed}
	k.receives[r.pattern] = append(k.receives[r.pattern], r)
	return r
}

// Withdraw forgets a receive that has matched nothing and never will.
func (k *Checker) Withdraw(r *Receive) {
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

// Abandon forgets a receive whose outcome will not be known.
func (k *Checker) Abandon(r *Receive) {
	k.lost[r.context] = k.lost[r.context] || !r.over
	k.Withdraw(r)
}

// Matched compares a receive that has matched a message, or was cancelled, with its send.
func (k *Checker) Matched(r *Receive) {
	got := r.pattern
	if r.Status != nil && r.Status.Source >= 0 {
		got.source, got.tag = r.Status.Source, r.Status.Tag
	}
	switch {
	case r.over:
	case r.Status != nil && r.Status.Cancelled:
		k.Withdraw(r)
	case got.source < 0 || got.tag < 0:
		k.Abandon(r)
	default:
		k.matchEarlier(r.order, got)
		k.Withdraw(r)
		if sent := k.take(got.context, saltSend, got.source, got.tag); !k.lost[got.context] && !k.memos.Has(got.context.Derive(saltVoid), got.source, 0) {
			r.sent = sent
		}
		if r.buffer.Type != nil {
			k.Deliver(r, r.buffer, r.deed)
		}
	}
}

// matchEarlier deals with the older receives that would have taken a message, had they been free.
func (k *Checker) matchEarlier(order int, got pattern) {
	for _, source := range []int{got.source, p2p.AnySource} {
		for _, tag := range []int{got.tag, p2p.AnyTag} {
			for p := (pattern{got.context, source, tag}); len(k.receives[p]) > 0 && k.receives[p][0].order < order; {
				k.Matched(k.receives[p][0])
			}
		}
	}
}

// Deliver compares the message of a matched probe with the buffer that is to receive it. One that
// does not fit is the library's to report.
func (k *Checker) Deliver(r *Receive, b datatype.Buffer, deed diag.Deed) {
	if r.sent != nil && r.sent.Bytes > 0 && r.sent.Bytes <= b.Size() {
		received := claim{Deed: deed}
		var whole bool
		if received.Hash, whole = b.Type.Hash(r.sent.Bytes); !whole {
			received.Hash.Exact, received.Hash.Storage = 0, 0
		}
		k.compareTypes(*r.sent, received)
	}
}

// Unreceived reports the program's messages that have arrived and that no receive has matched.
func (k *Checker) Unreceived() {
	k.memos.Endpoint.Settle(0)
	for _, m := range slices.Collect(k.memos.Endpoint.Held()) {
		k.Undelivered(&Receive{sent: k.take(m.Context, saltSend, m.Source, m.Tag)})
	}
}

// Undelivered reports the message of a matched probe that no receive has followed.
func (k *Checker) Undelivered(r *Receive) {
	if r.sent != nil {
		k.report(diag.Finding{Severity: diag.Error, Text: "a message was never received", Deeds: []diag.Deed{r.sent.Deed}})
	}
}
