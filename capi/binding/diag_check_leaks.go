package binding

import (
	"maps"
	"slices"
	"strings"

	"gompi/diag"
)

// A creation is the call that gave the program an object.
type creation struct {
	deed diag.Deed
	live func(handle word) bool
}

func isLive[T any](t *objectTable[T]) func(word) bool {
	return func(handle word) bool { return t.find(handle) != nil && !t.isPredefined(handle) }
}

// recordResults notes the requests and objects that a call has made. Info objects and error
// handlers are left out, as they may be freed after MPI_Finalize.
func (a *auditor) recordResults(c call) {
	for i, p := range c.params {
		note := func(f family, live func(word) bool) {
			if handle := c.result(i, f); live(handle) {
				a.made[handle] = creation{deed(c.name + " made a " + families[f].noun), live}
			}
		}
		switch p.mode + " " + p.kind {
		case "out request":
			if handle := c.result(i, requestFamily); a.requests[handle] == nil && handle != requests.null() {
				a.requests[handle] = &errand{made: deed(c.name)}
			}
		case "out comm":
			note(commFamily, isLive(&comms))
		case "out group":
			note(groupFamily, isLive(&groups))
		case "out op":
			note(opFamily, isLive(&ops))
		case "out win":
			note(windowFamily, isLive(&windows))
		case "out file":
			note(fileFamily, isLive(&files))
		case "out datatype":
			if !strings.HasPrefix(c.operation, "type_create_f90") { // those cannot be freed
				note(datatypeFamily, isLive(&datatypes))
			}
		}
	}
}

func (a *auditor) reportObjects() {
	for _, handle := range slices.Sorted(maps.Keys(a.made)) {
		if made := a.made[handle]; made.live(handle) {
			a.report(diag.Finding{Severity: diag.Warning, Text: "an object was not freed before MPI_Finalize", Deeds: []diag.Deed{made.deed}})
		}
	}
}

func (a *auditor) reportRequests() {
	for _, handle := range slices.Sorted(maps.Keys(a.requests)) {
		f := diag.Finding{Severity: diag.Error, Text: "a request was neither completed nor freed", Deeds: []diag.Deed{a.requests[handle].made}}
		if !active(requests.find(handle)) {
			f.Severity, f.Text = diag.Warning, "a persistent request was not freed"
		}
		a.report(f)
	}
	for _, handle := range slices.Sorted(maps.Keys(a.probed)) {
		a.Undelivered(a.probed[handle])
	}
}
