package p2p

import (
	"maps"
	"slices"

	"gompi/internal/door"
)

// Settle returns when every send in a context has completed, and every receive that a message
// already in a ring matches. That includes those whose requests the program has freed. It is for the ordinary door.
func (e *Endpoint) Settle(context Context) {
	e.inbox.Sweep()
	// A poll takes a packet or more from each ring that has one, and other traffic may never pause.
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

// A contextIndex finds the transfers of a context. It is brought up to date only when it is asked, so a
// program that never asks pays nothing, and one that does pays once for each use of a transfer.
type contextIndex struct {
	sets  map[Context]map[*Transfer]bool
	stale []*Transfer // those that may belong to another set than the one that they are in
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
