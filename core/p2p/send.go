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
	buffered         // at once, leaving a copy to be sent
	copied           // the copy of a buffered send
	unbounded        // eager whatever its size
	receive
)

// TrySend sends a small message in standard mode if that takes no waiting, and reports whether it
// did. It is how most sends complete without a Transfer.
func (e *Endpoint) TrySend(ch *Channel, b datatype.Buffer, dest, tag int) bool {
	if dest == ProcNull {
		return true
	}
	p, size := e.peers[ch.Peers.Proc(dest)], b.Size()
	if p == nil || p.link != nil || size > p.maxShort || p.backlog.envelopes.first != nil || p.out.Congested() {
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
		// To itself, a rank could wait for ever for a receive that it has yet to post.
		if ch.Peers.Proc(dest) == e.self.Proc {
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

// newSend returns a transfer with no peer for a send to the null process.
func (e *Endpoint) newSend(ch *Channel, dest, tag int, mode Mode) *Transfer {
	var p *Peer
	if dest != ProcNull {
		p = e.Peer(ch.Peers.Proc(dest))
	}
	return e.newTransfer(mode, envelopeOf(ch.Context, ch.Rank, tag), p)
}

// send starts a send that is aimed at its data.
func (t *Transfer) send() {
	p := t.peer
	switch {
	case p == nil:
		t.Status = request.FromProcNull()
		t.complete()
	case p.lost != nil:
		t.Status.Err = p.lost
		t.complete()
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

// eager is decided as late as it can be, when the envelope is about to leave.
func (t *Transfer) eager() bool {
	return t.mode == unbounded || t.small() && !t.peer.backPressured()
}

// small reports whether only back-pressure can make the send wait for its receive.
func (t *Transfer) small() bool { return t.mode != Synchronous && t.size <= t.endpoint.eagerLimit }

// Handover returns the request that stands for a send which has just begun: Sent if it has
// succeeded already, or else its own, with an owner.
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
		t.peer.fill(payload, t.data.Add(t.moved), n)
	}
	t.moved += n
}
