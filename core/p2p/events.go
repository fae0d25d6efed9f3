package p2p

import (
	"gompi/core/progress"
	"gompi/core/tool"
)

// heldEvents delivers the MPI_T event for unexpected messages. It is a job, so that a tool's
// callback never runs while a packet is half handled.
type heldEvents struct {
	held *tool.Event
	job  progress.Job
}

// ShowTo lets tools read the endpoint's counters and watch its events.
func (e *Endpoint) ShowTo(tools *tool.Interface) {
	tools.Attach(&e.Counters)
	e.heldEvents.held, e.heldEvents.job.Task = tools.MessageHeld, &e.heldEvents
}

func (e *Endpoint) raiseHeld(m *Message) {
	e.heldEvents.held.Raise(m.envelope.source(), m.envelope.tag(), m.rts.size)
	e.Progress.Schedule(&e.heldEvents.job)
}

// Advance implements progress.Task.
func (h *heldEvents) Advance() bool {
	h.held.Deliver()
	return true
}
