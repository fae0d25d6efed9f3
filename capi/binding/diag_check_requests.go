package binding

import (
	"strings"

	"gompi/core/check"
	"gompi/core/request"
	"gompi/diag"
)

// request observes the calls that start, complete, cancel and free requests.
func (a *auditor) request(c call, stub func(*frame) error) error {
	handles := c.requestHandles()
	before := make([]*request.Request, len(handles))
	for i, handle := range handles {
		r, e := requests.find(handle), a.requests[handle]
		if r == nil || e == nil {
			continue
		}
		if active(r) {
			before[i] = r
		}
		a.beforeRequestCall(c, r, e)
		if c.operation == "request_free" {
			before[i] = nil
		}
	}
	err := stub(c.frame)
	var ended []*errand
	for i, handle := range handles {
		r, e := requests.find(handle), a.requests[handle]
		switch {
		case e == nil:
		case strings.HasPrefix(c.operation, "start") && r != nil && r.Inactive():
			a.refused(e)
		case before[i] != nil && (!active(r) || r.Done() && strings.HasPrefix(c.operation, "request_get_status")):
			if ended = append(ended, e); e.receive != nil {
				e.receive.Status = new(before[i].Status) // before the request is used again
			}
		}
		if r == nil {
			delete(a.requests, handle)
		}
	}
	for _, e := range ended {
		a.end(e)
	}
	if ended != nil {
		a.CatchUp()
	}
	return err
}

func (a *auditor) beforeRequestCall(c call, r *request.Request, e *errand) {
	switch c.operation {
	case "start", "startall":
		if r.CanStart() == nil {
			if a.begin(e, true); e.receive != nil {
				e.receive.Status = &r.Status
			}
		}
	case "cancel":
		if e.out != nil && r.Pending() {
			a.Unsent(e.on, e.out.rank)
		}
	case "request_free":
		if e.receive != nil && r.Pending() {
			a.Abandon(e.receive)
		} else if e.receive != nil {
			a.Matched(e.receive)
		}
	}
}

// end is called when the program has learnt that a request is complete.
func (a *auditor) end(e *errand) {
	if e.receive != nil {
		a.Matched(e.receive)
	}
	if e.guarded && check.Fingerprint(e.out.buffer) != e.fingerprint {
		a.report(diag.Finding{Severity: diag.Error, Text: "a send buffer changed before its request was complete", Deeds: []diag.Deed{e.sending}})
	}
	e.guarded = false
}
