package p2p

import (
	"maps"
	"slices"

	"gompi/internal/door"
)

// Settle waits for the transfers of a context, even those whose requests were freed: every send,
// and every receive whose message has already reached a ring. It needs the ordinary door.
func (e *Endpoint) Settle(context Context) {
	e.inbox.Sweep()
	// Other traffic may never pause, so the loop is bounded. Each poll takes at least one packet
	// from every ring, so this many polls take all that was there at the start.
	for left := e.self.out.Geometry().Capacity(); left > 0 && e.Progress.Poll(); {
		left--
	}
	for waited := true; waited; {
		waited = false
		for _, t := range e.byContext.find(context) {
			for w := e.Progress.Waiter(); t.stage > posted && t.envelope.context == context; waited = true {
				w.Step()
			}
		}
	}
}

// A contextIndex finds the transfers of a context. It is updated only when it is searched, so a
// program that never calls Settle pays nothing, and one that does pays once for each use of a
// transfer.
type contextIndex struct {
	sets  map[Context]map[*Transfer]bool
	stale []*Transfer // transfers whose context may have changed since they were filed
}

// invalidate is called for a transfer that is about to get a new context.
func (x *contextIndex) invalidate(t *Transfer) {
	t.filed, x.stale = false, door.Append(x.stale, t)
}

// find returns the transfers that are in use in a context, or were last used there.
func (x *contextIndex) find(context Context) []*Transfer {
	if x.sets == nil {
		x.sets = map[Context]map[*Transfer]bool{}
	}
	for _, t := range x.stale {
		if delete(x.sets[t.filedUnder], t); len(x.sets[t.filedUnder]) == 0 {
			delete(x.sets, t.filedUnder)
		}
		t.filed, t.filedUnder = true, t.envelope.context
		if x.sets[t.filedUnder] == nil {
			x.sets[t.filedUnder] = map[*Transfer]bool{}
		}
		x.sets[t.filedUnder][t] = true
	}
	x.stale = x.stale[:0]
	return slices.Collect(maps.Keys(x.sets[context]))
}
