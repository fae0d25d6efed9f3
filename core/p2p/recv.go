package p2p

import (
	"gompi/core/datatype"
	"gompi/core/errs"
	"gompi/core/fault"
	"gompi/core/request"
	"gompi/internal/mem"
	"gompi/shmem"
)

// Recv returns when the buffer holds a message.
func (e *Endpoint) Recv(ch *Channel, b datatype.Buffer, source, tag int) request.Status {
	if got, ok := e.TryRecv(ch, b, source, tag, nil); ok {
		return got.Status(source)
	}
	return e.Irecv(ch, b, source, tag).Collect()
}

// Collect waits for the transfer, retires it and returns its status.
func (t *Transfer) Collect() request.Status {
	t.Wait()
	status := t.Status
	t.Retire()
	return status
}

// Irecv starts a receive.
func (e *Endpoint) Irecv(ch *Channel, b datatype.Buffer, source, tag int) *Transfer {
	t := e.newRecv(envelopeOf(ch.Context, source, tag), b, ch.Guard)
	if source == ProcNull || e.Counters.Unexpected != 0 || e.Faults.Troubled {
		t.post()
	} else {
		e.enqueue(t)
	}
	return t
}

// IrecvFold is Irecv that combines the message with a vector as it arrives. f may be nil.
func (e *Endpoint) IrecvFold(ch *Channel, b datatype.Buffer, source, tag int, f *Fold) *Transfer {
	t := e.newRecv(envelopeOf(ch.Context, source, tag), b, ch.Guard)
	if f != nil {
		t.fold = *f
	}
	t.post()
	return t
}

// IrecvFromBusy is Irecv from a sender that is probably busy with other work. A rendezvous then
// prefers the ways that need no help from the sender.
func (e *Endpoint) IrecvFromBusy(ch *Channel, b datatype.Buffer, source, tag int) *Transfer {
	t := e.newRecv(envelopeOf(ch.Context, source, tag), b, ch.Guard)
	t.senderBusy = true
	t.post()
	return t
}

func (e *Endpoint) newRecv(v envelope, b datatype.Buffer, guard *fault.Guard) *Transfer {
	t := e.newTransfer(receive, v, nil, guard)
	t.Init(e.Progress, t)
	t.setBuffer(b)
	return t
}

// post starts a receive whose buffer is set. It matches an unexpected message, or joins the posted
// queue.
func (t *Transfer) post() {
	e := t.endpoint
	if e.Faults.Troubled && t.refuse() {
		return
	}
	if t.envelope.source() == ProcNull {
		t.Status = request.FromProcNull()
		t.complete()
		return
	}
	if m := e.unexpected.find(t.envelope); m != nil {
		e.dequeue(m)
		t.takeOver(m)
		return
	}
	if e.enqueue(t); e.Faults.Troubled {
		t.reviewPosted()
	}
}

func (e *Endpoint) enqueue(t *Transfer) {
	t.stage = posted
	e.posted.add(t)
	e.Counters.Posted++
}

// takeOver receives a message that has left the unexpected queue, and may not have arrived in full.
func (t *Transfer) takeOver(m *Message) {
	p := m.from
	t.match(p, m.envelope, m.rts.size)
	switch {
	case m.fetch != nil:
		if m.fetch.taker, m.fetch.takerID = t, t.id; p.ignored {
			t.fail(p.lost)
		}
		return
	case p.ignored && !m.whole():
		t.fail(p.lost)
	case m.rts.eager:
		p.confirm(&m.rts)
		if m.data == 0 && t.size > 0 {
			t.size, t.Status.Bytes = 0, 0
			t.Status.Err = errs.New(errs.NoMem, "there was no memory to hold a message of %d bytes until its receive", t.length)
		}
		if p.eagerTo.message == m {
			p.eagerTo = destination{receive: t}
		}
		if t.unpack(m.data, m.arrived) {
			t.complete()
		}
	default:
		t.accept(&m.rts)
	}
	p.endpoint.discard(m)
}

// match binds a receive to a message of length bytes, and sets its status.
func (t *Transfer) match(from *Peer, v envelope, length int) {
	t.stage, t.peer, t.length = receiving, from, length
	if length > t.size {
		t.Status.Err = errs.New(errs.Truncate, "a message of %d bytes from rank %d with tag %d does not fit a buffer of %d bytes",
			length, v.source(), v.tag(), t.size)
	}
	t.size = min(t.size, length)
	t.Status.Source, t.Status.Tag, t.Status.Bytes = v.source(), v.tag(), t.size
	t.endpoint.countReceived(length)
}

func (e *Endpoint) countReceived(size int) {
	e.Counters.MessagesReceived++
	e.Counters.BytesReceived += size
}

// unpack takes the next n bytes of the message, drops those that do not fit, and reports whether
// they were the last.
func (t *Transfer) unpack(payload mem.Addr, n int) bool {
	switch kept := min(n, t.size-t.moved); {
	case kept <= 0:
	case t.scattered:
		t.cursor.Unpack(payload, kept)
	case t.fold.Kernel == nil:
		shmem.CopyPart(t.data.Add(t.moved), payload, kept, max(t.size, t.endpoint.inbound), t.endpoint.following)
	default:
		t.fold.apply(t.data, payload, t.moved, kept)
	}
	t.moved += n
	return t.moved == t.length
}
