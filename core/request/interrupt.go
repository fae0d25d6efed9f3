package request

import "gompi/core/errs"

// A failure interrupts a receive from any source, since the failed process might have been the sender. A
// wait for the request then returns an error, but the receive stays posted, and may still complete.

// interruption is what an interrupted request reports in place of its own status.
var interruption = Status{Source: AnySource, Tag: AnyTag, Err: &errs.Error{
	Class: errs.ProcFailedPending,
	Message: "a process that could have sent the message has failed; " +
		"the receive goes on once MPIX_Comm_ack_failed has acknowledged that",
}}

// Interrupt ends the waits for a pending request, until Resume or Complete.
func (r *Request) Interrupt() {
	if r.state == active {
		r.state = interrupted
		r.engine.Completions++
		r.engine.Notify(&r.event)
	}
}

// Resume undoes Interrupt, if that was called.
func (r *Request) Resume() {
	if r.state == interrupted {
		r.state = active
	}
}

// Interrupted reports whether the request is neither pending nor done, so that its handle must stay.
func (r *Request) Interrupted() bool { return r.state == interrupted }
