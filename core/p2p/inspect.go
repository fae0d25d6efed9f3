package p2p

import (
	"iter"

	"gompi/core/group"
	"gompi/core/request"
)

// A Summary is a message or a transfer, as a report shows it.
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

// Summarize returns the sends and receives that hold a pending request up. It knows only the
// requests of this package.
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

// Awaits reports whether some receive with exactly this envelope is posted.
func (e *Endpoint) Awaits(context Context, source, tag int) bool {
	for _, t := range e.transfers {
		if t.stage == posted && t.envelope == envelopeOf(context, source, tag) {
			return true
		}
	}
	return false
}

func summarize(v envelope, p *Peer, sending bool, size int) Summary {
	s := Summary{v.context, sending, v.source(), v.tag(), -1, size}
	if p != nil {
		s.Peer = p.Proc
	}
	return s
}
