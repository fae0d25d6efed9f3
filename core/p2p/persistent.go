package p2p

import "gompi/core/datatype"

// SendInit returns a persistent send.
func (e *Endpoint) SendInit(ch *Channel, b datatype.Buffer, dest, tag int, mode Mode) *Transfer {
	t := e.newSend(ch, dest, tag, mode).persist(b)
	t.channel, t.dest = *ch, dest
	return t
}

// BsendInit returns a persistent buffered send.
func (e *Endpoint) BsendInit(ch *Channel, b datatype.Buffer, dest, tag int, buffers *SendBuffer) *Transfer {
	t := e.SendInit(ch, b, dest, tag, buffered)
	t.buffers = buffers
	return t
}

// RecvInit returns a persistent receive.
func (e *Endpoint) RecvInit(ch *Channel, b datatype.Buffer, source, tag int) *Transfer {
	return e.newTransfer(receive, envelopeOf(ch.Context, source, tag), nil, ch.Guard).persist(b)
}

func (t *Transfer) persist(b datatype.Buffer) *Transfer {
	t.InitPersistent(t.endpoint.Progress, t)
	t.buffer = b
	return t
}

// PersistentBuffer returns the buffer of a persistent transfer.
func (t *Transfer) PersistentBuffer() datatype.Buffer { return t.buffer }

// Type returns the datatype that the transfer still needs.
func (t *Transfer) Type() *datatype.Type {
	switch {
	case t.Persistent() && t.buffer.Type != nil:
		return t.buffer.Type
	case t.scattered:
		return t.cursor.Buffer().Type
	}
	return datatype.Byte
}

// Start implements request.Operation.
func (t *Transfer) Start() error {
	switch t.mode {
	case receive:
		t.setBuffer(t.buffer)
		t.post()
	case buffered:
		if err := t.endpoint.sendCopy(t.envelope, t.peer, t.guard, t.buffer, t.buffers); err != nil {
			return err
		}
		t.complete()
	default:
		if t.mode == Standard && t.peer != nil && t.endpoint.TrySend(&t.channel, t.buffer, t.dest, t.envelope.tag()) {
			t.complete()
		} else {
			t.setBuffer(t.buffer)
			t.send()
		}
	}
	return nil
}
