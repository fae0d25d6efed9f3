package p2p

import (
	"gompi/core/datatype"
	"gompi/core/request"
	"gompi/internal/mem"
)

// A Mode says when a send may complete.
type Mode uint8

// The modes. A ready send is a standard one.
const (
	Standard    Mode = iota
	Synchronous      // not before a receive has matched it
	buffered         // completes at once, and sends a copy
	copied           // the send of that copy
	unbounded        // eager whatever its size
	receive          // the transfer is no send
)

// TrySend is the fast path of a standard send. It puts a short message straight into the peer's
// ring, with no Transfer. It reports false, having done nothing, if the send needs more than that.
func (e *Endpoint) TrySend(ch *Channel, b datatype.Buffer, dest, tag int) bool {
	if e.refuses(ch) {
		return false
	}
	if dest == ProcNull {
		return true
	}
	p, size := e.peers[ch.Peers.Proc(dest)], b.Size()
	if p == nil || size > p.maxFast || p.backlog.envelopes.first != nil || p.out.Congested() {
		return false
	}
	context, label := uint64(ch.Context), envelopeOf(0, ch.Rank, tag).label
	if data, contiguous := b.Contiguous(); contiguous {
		if !p.out.Send(packetShort, context, label, data, size) {
			return false
		}
	} else {
		payload := p.out.Reserve(size)
		if payload == 0 {
			return false
		}
		b.Pack(payload, size)
		p.out.Publish(packetShort, context, label, size)
	}
	e.Counters.MessagesSent++
	e.Counters.BytesSent += size
	return true
}

// Send returns when the buffer may be used again.
func (e *Endpoint) Send(ch *Channel, b datatype.Buffer, dest, tag int, mode Mode) error {
	if mode == Standard {
		if e.TrySend(ch, b, dest, tag) {
			return nil
		}
		// A rendezvous with itself would wait for ever for a receive that the rank has yet to post.
		if dest != ProcNull && ch.Peers.Proc(dest) == e.self.Proc {
			mode = unbounded
		}
	}
	return e.Isend(ch, b, dest, tag, mode).Finish()
}

// Isend starts a send.
func (e *Endpoint) Isend(ch *Channel, b datatype.Buffer, dest, tag int, mode Mode) *Transfer {
	t := e.newSend(ch, dest, tag, mode)
	t.Init(e.Progress, t)
	t.setBuffer(b)
	t.send()
	return t
}

// newSend returns an idle send. Its peer is nil if dest is the null process.
func (e *Endpoint) newSend(ch *Channel, dest, tag int, mode Mode) *Transfer {
	var p *Peer
	if dest != ProcNull {
		p = e.Peer(ch.Peers.Proc(dest))
	}
	return e.newTransfer(mode, envelopeOf(ch.Context, ch.Rank, tag), p, ch.Guard)
}

// send starts a send whose buffer is set.
func (t *Transfer) send() {
	p := t.peer
	switch {
	case t.endpoint.Faults.Troubled && t.refuse():
	case p == nil:
		t.Status = request.FromProcNull()
		t.complete()
	case p.lost != nil:
		t.fail(p.lost)
	default:
		t.endpoint.Counters.MessagesSent++
		t.endpoint.Counters.BytesSent += t.size
		if t.stage = queued; t.size > p.maxShort {
			t.beginLong()
		}
		p.backlog.envelopes.add(t)
		p.flush()
	}
}

// eager reports whether the data go without waiting for a receive. It is asked only when the
// envelope is about to leave, so that it sees the latest back-pressure.
func (t *Transfer) eager() bool {
	return t.mode == unbounded || t.small() && !t.peer.backPressured()
}

// small reports whether the send is eager unless there is back-pressure.
func (t *Transfer) small() bool { return t.mode != Synchronous && t.size <= t.endpoint.eagerLimit }

// Handover returns the request to give to the program for a send that has just started. If the send
// has succeeded already, that is Sent, and the transfer is released.
func (t *Transfer) Handover(owner any) *request.Request {
	if t.Done() && t.Status.Err == nil {
		t.Retire()
		return t.endpoint.Sent
	}
	t.Owner = owner
	return &t.Request
}

// pack copies the next n bytes of a send to a packet.
func (t *Transfer) pack(payload mem.Addr, n int) {
	if t.scattered {
		t.cursor.Pack(payload, n)
	} else {
		t.peer.transport.Fill(payload, t.data.Add(t.moved), n) //door:calls p2p.transport.Fill
	}
	t.moved += n
}
