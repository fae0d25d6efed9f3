package p2p

import (
	"gompi/core/progress"
	"gompi/core/tool"
)

// A herald runs tools' callbacks from the progress engine, where no packet is half handled.
type heldEvents struct {
	held *tool.Event
	job  progress.Job
}

// ShowTo lets tools read the engine's counters and watch its events.
func (e *Endpoint) ShowTo(tools *tool.Interface) {
	tools.Attach(&e.Counters)
	e.heldEvents.held, e.heldEvents.job.Task = tools.MessageHeld, &e.heldEvents
}

func (e *Endpoint) raiseHeld(m *Message) {
	e.heldEvents.held.Raise(m.envelope.source(), m.envelope.tag(), m.rts.size)
	e.Progress.Schedule(&e.heldEvents.job)
}

// Advance is for the progress engine.
func (h *heldEvents) Advance() bool {
	h.held.Deliver()
	return true
}
