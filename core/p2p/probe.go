package p2p

import (
	"gompi/core/datatype"
	"gompi/core/fault"
	"gompi/core/progress"
	"gompi/internal/door"
	"gompi/shmem"
)

// FromProcNull is what a probe of the null process finds.
var FromProcNull = &Message{envelope: envelopeOf(0, ProcNull, AnyTag)}

// Iprobe returns the message that a receive would match now, or nil. The message stays where it is,
// and the result is valid until the next call on the endpoint.
func (e *Endpoint) Iprobe(ch *Channel, source, tag int) (*Message, error) {
	if e.Progress.Tick(progress.Light); e.refuses(ch) {
		return nil, ch.Guard.Err()
	} else if source == ProcNull {
		return FromProcNull, nil
	}
	v := envelopeOf(ch.Context, source, tag)
	m, more := e.peek(v)
	if more {
		if m = e.unexpected.find(v); m == nil && e.Progress.Poll() {
			m = e.unexpected.find(v)
		}
	}
	if m == nil {
		err := ch.Guard.Check(source) // first, as a miss may bring both a message and its sender's death
		e.Progress.Miss()
		return nil, err
	}
	e.Progress.Hit() // the message may have been found without a poll
	return m, nil
}

// Probe is Iprobe that waits for a message.
func (e *Endpoint) Probe(ch *Channel, source, tag int) (*Message, error) {
	if e.Progress.Tick(progress.Light); e.refuses(ch) {
		return nil, ch.Guard.Err()
	} else if source == ProcNull {
		return FromProcNull, nil
	}
	v := envelopeOf(ch.Context, source, tag)
	for turns := min(awaitSpins, e.Progress.Policy.Spins); turns >= 0 && !door.Wanted(); turns-- {
		m, more := e.peek(v)
		if m != nil {
			return m, nil
		} else if more {
			break
		}
		shmem.Relax()
	}
	return e.awaitUnexpected(ch.Guard, v)
}

// awaitUnexpected waits until a matching message is in the unexpected queue. Whichever thread polls
// puts it there.
func (e *Endpoint) awaitUnexpected(guard *fault.Guard, v envelope) (m *Message, err error) {
	w := guard.Watch(e.Progress.WaiterOn(nil), v.source())
	for m = e.unexpected.find(v); m == nil; m = e.unexpected.find(v) {
		if err = w.Step(); err != nil {
			break
		}
	}
	w.End()
	return m, err
}

// peek is the fast path of a probe. It looks for a matching short message at the head of a ring and
// leaves it there, so that its receive copies it only once. That is right only while both matching
// queues are empty. If it finds none, more says whether a full poll might.
func (e *Endpoint) peek(v envelope) (m *Message, more bool) {
	if !e.mayBypassQueues() {
		return nil, true
	}
	for i, r := range e.inbox.Watched {
		cell := r.Peek()
		if cell == nil {
			continue
		}
		if cell.Kind != packetShort || !v.selects(envelopeIn(cell)) {
			return nil, true
		}
		// A receive from any source that follows should get this message, so its ring is polled first.
		e.inbox.Watched[i], e.inbox.Watched[0] = e.inbox.Watched[0], r
		m = &e.peeked
		m.envelope, m.from, m.rts.size = envelopeIn(cell), e.sender(r), cell.Size()
		return m, false
	}
	return nil, e.inbox.Rung() || e.network != nil || e.recallable.first != nil || !e.Progress.Idle()
}

// Claim makes a probe a matched probe: it takes the message just found out of the queue. Only
// IrecvMessage can then receive it, with a request that has this owner.
func (e *Endpoint) Claim(m *Message, owner any) *Message {
	if m == &e.peeked {
		e.drain(m.from.in, 1)
		m = e.unexpected.first
	}
	if m != FromProcNull {
		e.dequeue(m)
		m.owner = owner
	}
	return m
}

// IrecvMessage starts the receive of a claimed message.
func (e *Endpoint) IrecvMessage(m *Message, b datatype.Buffer) *Transfer {
	t := e.newRecv(m.envelope, b, nil)
	if t.Owner = m.owner; m == FromProcNull {
		t.post()
	} else {
		t.takeOver(m)
	}
	return t
}
