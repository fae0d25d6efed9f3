package p2p

import (
	"iter"
	"slices"

	"gompi/core/group"
	"gompi/core/request"
)

// A Summary describes a message or a transfer for a report.
type Summary struct {
	Context Context
	Sending bool
	// Source and Tag are those of the envelope, so the source of a send is this rank.
	Source, Tag int
	// Peer is the other process, or -1 where there is none yet.
	Peer  group.Proc
	Bytes int
}

// Held yields the messages that no receive has matched, oldest first.
func (e *Endpoint) Held() iter.Seq[Summary] {
	return func(yield func(Summary) bool) {
		for m := e.unexpected.first; m != nil && yield(summarize(m.envelope, m.from, false, m.rts.size)); {
			m = m.next
		}
	}
}

// Summarize returns the sends and receives that a request waits for. It knows only this package's
// requests.
func Summarize(r *request.Request) (pending []Summary) {
	switch o := r.Operation().(type) {
	case *Transfer:
		if o.Pending() {
			pending = append(pending, summarize(o.envelope, o.peer, o.mode != receive, o.size))
		}
	case *exchange:
		if o.send != nil {
			return append(Summarize(&o.send.Request), Summarize(&o.recv.Request)...)
		}
	}
	return pending
}

// FirstPending is Summarize for code behind the direct door. Of a send-receive it prefers the receive.
func FirstPending(r *request.Request) (Summary, bool) {
	t, _ := r.Operation().(*Transfer)
	if x, ok := r.Operation().(*exchange); ok && x.send != nil {
		if t = x.recv; !t.Pending() {
			t = x.send
		}
	}
	if t == nil {
		return Summary{}, false
	}
	return summarize(t.envelope, t.peer, t.mode != receive, t.size), true
}

// Awaits reports whether some receive with exactly this envelope is posted.
func (e *Endpoint) Awaits(context Context, source, tag int) bool {
	v := envelopeOf(context, source, tag)
	return slices.ContainsFunc(e.transfers, func(t *Transfer) bool { return t.stage == posted && t.envelope == v })
}

func summarize(v envelope, p *Peer, sending bool, size int) Summary {
	s := Summary{v.context, sending, v.source(), v.tag(), -1, size}
	if p != nil {
		s.Peer = p.Proc
	}
	return s
}
