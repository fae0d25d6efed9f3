package profile

import (
	"gompi/core/call"
	"gompi/core/comm"
	"gompi/core/request"
	"gompi/diag"
)

// arrows gives both ends of a message the same number, with nothing added to the message. Messages
// with the same envelope do not overtake each other, so the nth that is sent is the nth that is matched.
type arrows struct {
	sent, matched map[envelope]int // the counts so far
	// posted holds the receives without a wildcard that have no number yet, the oldest first. They are
	// matched in that order, even if the program completes them in another.
	posted   map[envelope][]*receive
	requests map[int]*tracedRequest // by ID
}

// An envelope has ranks of MPI_COMM_WORLD.
type envelope struct {
	context       uint64
	from, to, tag int
}

type receive struct {
	request  *request.Request
	envelope envelope
	number   int // or 0
	// cancelled is set once the request has ended, since it may then be reused.
	cancelled, ended bool
}

// A tracedRequest is a nonblocking receive, or a persistent send or receive.
type tracedRequest struct {
	comm     *comm.Comm
	to, from call.Envelope
	active   *receive
}

func newArrows() arrows {
	return arrows{map[envelope]int{}, map[envelope]int{}, map[envelope][]*receive{}, map[int]*tracedRequest{}}
}

// findArrows notes the messages that a call has sent, and those whose receives it has completed.
func (t *tracer) findArrows(c *call.Record, u *usage) {
	switch {
	case c.Kind == call.OnRequests:
		for _, r := range c.Requests {
			if traced := t.arrows.requests[r.ID]; traced != nil && u.starts {
				t.start(traced, r.Request)
			} else if traced != nil {
				t.follow(traced, r, c.Operation == "request_free")
			}
		}
	case c.Kind != call.PointToPoint || c.Comm == nil:
	case c.Form == call.Persistent:
		t.arrows.requests[c.Started.ID] = &tracedRequest{comm: c.Comm, to: c.To, from: c.From}
	case c.Started.Request != nil && c.From.Named():
		traced := &tracedRequest{comm: c.Comm, to: c.To, from: c.From}
		t.arrows.requests[c.Started.ID] = traced
		t.start(traced, c.Started.Request)
	default:
		t.sent(c.Comm, c.To)
		if c.Matched.Named() && c.Operation != "probe" { // A matched probe takes the message; a plain one does not.
			r := t.post(c.Comm, c.From, nil)
			t.received(c.Comm, r, c.Matched)
		}
	}
}

func (t *tracer) start(traced *tracedRequest, r *request.Request) {
	t.sent(traced.comm, traced.to)
	if traced.from.Named() {
		traced.active = t.post(traced.comm, traced.from, r)
	}
}

// follow looks at a request that a call may have completed or freed.
func (t *tracer) follow(traced *tracedRequest, r call.Request, freed bool) {
	if active := traced.active; active != nil && (r.Gone || r.Inactive()) {
		traced.active, active.ended, active.cancelled = nil, true, r.Status.Cancelled
		if !freed && !active.cancelled {
			t.received(traced.comm, active, call.Envelope{Rank: r.Status.Source, Tag: r.Status.Tag})
		}
	}
	if r.Gone {
		delete(t.arrows.requests, r.ID)
	}
}

func (t *tracer) incoming(on *comm.Comm, from call.Envelope) envelope {
	return envelope{uint64(on.Context), t.profiler.worldRank(on.Peers, from.Rank), t.profiler.self, from.Tag}
}

func (t *tracer) post(on *comm.Comm, from call.Envelope, r *request.Request) *receive {
	posted := &receive{request: r, envelope: t.incoming(on, from)}
	if e := posted.envelope; e.from >= 0 && e.tag >= 0 {
		t.arrows.posted[e] = append(t.arrows.posted[e], posted)
	}
	return posted
}

func (t *tracer) sent(on *comm.Comm, to call.Envelope) {
	if e := (envelope{uint64(on.Context), t.profiler.self, t.profiler.worldRank(on.Peers, to.Rank), to.Tag}); e.to >= 0 {
		t.arrows.sent[e]++
		t.addEnd(on, e, t.arrows.sent[e], false)
	}
}

func (t *tracer) received(on *comm.Comm, r *receive, from call.Envelope) {
	a, e := &t.arrows, t.incoming(on, from)
	if e.from < 0 {
		return
	}
	queue := []*receive{r} // A receive with a wildcard is numbered as it completes.
	if r.envelope == e {
		queue = a.posted[e]
	}
	for ; r.number == 0; queue = queue[1:] {
		if next := queue[0]; next == r || !next.wasCancelled() {
			a.matched[e]++
			next.number = a.matched[e]
		}
	}
	if r.envelope == e {
		if a.posted[e] = queue; len(queue) == 0 {
			delete(a.posted, e)
		}
	}
	t.addEnd(on, e, r.number, true)
}

func (r *receive) wasCancelled() bool { return r.cancelled || !r.ended && r.request.Status.Cancelled }

func (t *tracer) addEnd(on *comm.Comm, e envelope, number int, received bool) {
	message := mix(mix(mix(mix(mix(0, e.context), uint64(e.from)), uint64(e.to)), uint64(e.tag)), uint64(number))
	t.next.Arrows = append(t.next.Arrows, diag.ArrowEnd{Span: len(t.next.Spans) - 1, Message: message, Received: received, Comm: t.labelOf(on), Tag: e.tag})
}
