package p2p

import "gompi/core/progress"

import "gompi/core/datatype"

// FromProcNull is what a probe of the null process finds.
var FromProcNull = &Message{envelope: envelopeOf(0, ProcNull, AnyTag)}

// Iprobe returns the message that a receive would match now, or nil. The message stays queued, and
// is valid until the next call of the engine.
func (e *Engine) Iprobe(ch *Channel, source, tag int) *Message {
	if e.Progress.Tick(progress.Light); source == ProcNull {
		return FromProcNull
	}
	v := envelopeOf(ch.Context, source, tag)
	m := e.unexpected.find(v)
	if m == nil && e.Progress.Poll() {
		m = e.unexpected.find(v)
	}
	if m == nil {
		e.Progress.Miss()
	}
	return m
}

// Probe is Iprobe that waits for a message.
func (e *Engine) Probe(ch *Channel, source, tag int) *Message {
	if e.Progress.Tick(progress.Light); source == ProcNull {
		return FromProcNull
	}
	v := envelopeOf(ch.Context, source, tag)
	for w := e.Progress.Waiter(); ; w.Step() {
		if m := e.unexpected.find(v); m != nil {
			return m
		}
	}
}

// Claim takes a message that a probe has just returned out of the queue, and returns it. Only
// IrecvMessage can then receive it, with a request that has this owner.
func (e *Engine) Claim(m *Message, owner any) *Message {
	if m != FromProcNull {
		e.dequeue(m)
		m.owner = owner
	}
	return m
}

// IrecvMessage starts the receive of a claimed message.
func (e *Engine) IrecvMessage(m *Message, b datatype.Buffer) *Transfer {
	t := e.newRecv(m.envelope, b)
	if t.Owner = m.owner; m == FromProcNull {
		t.post()
	} else {
		t.takeOver(m)
	}
	return t
}
