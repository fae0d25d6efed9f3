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
	"gompi/diag"
)

// A creation is the call that gave the program an object or a request.
type creation struct {
	deed  diag.Deed
	order int
}

// noteResults notes what a call has made and freed.
func (k *Checker) noteResults(c *call.Record, e *Errand) {
	k.events++
	if c.Started.Request != nil {
		if e == nil {
			e = &Errand{creation: creation{deed: k.deed(c.Name)}, active: c.Form != call.Persistent}
		}
		e.request, e.order, k.requests[c.Started.ID] = c.Started.Request, k.events, e
	}
	if c.Made != nil && k.host.Holds(c.Made) && !strings.HasPrefix(c.Operation, "type_create_f90") { // those cannot be freed
		k.made[c.Made] = creation{k.deed(c.Name + " made " + nounOf(c.Made)), k.events}
	}
	if c.Freed != nil && !k.host.Holds(c.Freed) {
		delete(k.made, c.Freed)
		if on, ok := c.Freed.(*comm.Comm); ok {
			delete(k.ledgers, on.Context)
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

func (k *Checker) reportRequests() {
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
