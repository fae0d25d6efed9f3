package check

import (
	"maps"
	"slices"
	"strings"

	"gompi/core/call"
	"gompi/core/comm"
	"gompi/core/datatype"
	"gompi/core/file"
	"gompi/core/group"
	"gompi/core/op"
	"gompi/core/rma"
	"gompi/diag"
)

// A creation is the call that gave the program an object or a request.
type creation struct {
	deed  diag.Deed
	order int
}

// noteResults notes what a call has made and freed.
func (k *Checker) noteResults(c *call.Record, e *Errand) {
	if c.Started.Request != nil {
		if e.deed.Text == "" {
			e.deed = k.deed(c.Name)
		}
		e.request, e.order, e.active, k.requests[c.Started.ID] = c.Started.Request, k.tick(), c.Form != call.Persistent, e
		if e.active && e.access == nil {
			if k.lend(e.loans); c.File == nil {
				k.sealUntilNextCall(e.loans)
			}
		}
	}
	if w, ok := c.Made.(*rma.Window); ok {
		k.addWindow(c, w)
	}
	if c.Made != nil && k.host.Holds(c.Made) && !strings.HasPrefix(c.Operation, "type_create_f90") { // those cannot be freed
		k.made[c.Made] = creation{k.deed(c.Name + " made " + nounOf(c.Made)), k.tick()}
	}
	if c.Freed != nil && !k.host.Holds(c.Freed) {
		delete(k.made, c.Freed)
		if on, ok := c.Freed.(*comm.Comm); ok {
			delete(k.ledgers, on.Context)
		} else if f, ok := c.Freed.(*file.File); ok {
			delete(k.ledgers, f.Comm().Context)
		}
	}
}

func nounOf(object any) string {
	switch object.(type) {
	case *comm.Comm:
		return "a communicator"
	case *group.Group:
		return "a group"
	case *datatype.Type:
		return "a datatype"
	case *op.Op:
		return "an operation"
	case *file.File:
		return "a file"
	}
	return "a window"
}

func (k *Checker) reportObjects() {
	maps.DeleteFunc(k.made, func(object any, _ creation) bool { return !k.host.Holds(object) })
	for _, made := range slices.SortedFunc(maps.Values(k.made), func(a, b creation) int { return a.order - b.order }) {
		k.report(diag.Warning, "an object was not freed before MPI_Finalize", made.deed)
	}
}

// reportLeft follows the call that has finalized the world model or the last session.
func (k *Checker) reportLeft() {
	if k.rank.HadSession() {
		// The others belong to no session, and so may serve a later one.
		maps.DeleteFunc(k.made, func(object any, _ creation) bool {
			return nounOf(object) == "a datatype" || nounOf(object) == "an operation"
		})
		k.reportUnreceived()
		k.reportObjects()
	}
	for _, e := range slices.SortedFunc(maps.Values(k.requests), func(a, b *Errand) int { return a.order - b.order }) {
		if e.request.Inactive() {
			k.report(diag.Warning, "a persistent request was not freed", e.deed)
		} else {
			k.report(diag.Error, "a request was neither completed nor freed", e.deed)
		}
	}
	for _, r := range slices.SortedFunc(maps.Values(k.probed), func(a, b *receive) int { return a.order - b.order }) {
		k.reportUndelivered(r)
	}
}
