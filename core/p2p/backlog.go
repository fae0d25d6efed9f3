package p2p

import (
	"gompi/internal/door"
	"gompi/internal/mem"
	"gompi/shmem"
)

// A backlog holds what waits for room in one peer's transport. Control packets go first, since the
// peer may be waiting for them. Then come envelopes, in order, and then the data of rendezvous
// sends.
type backlog struct {
	envelopes    transferList // sends that have yet to leave; the first may be partway through its eager data
	streams      transferList // sends that have had their CTS
	controls     []controlPacket
	controlsSent int
	listed       bool // counted in Endpoint.backlogged
}

// sendControl sends a packet with no payload, now or when there is room.
func (p *Peer) sendControl(kind uint8, a, b transferID) {
	switch {
	case p.lost != nil:
	case len(p.backlog.controls) == 0 && p.reserve(0) != 0:
		p.publish(kind, uint64(a), uint64(b), 0)
	default:
		p.backlog.controls = door.Append(p.backlog.controls, controlPacket{kind, a, b})
		p.flush()
	}
}

// Advance implements progress.Task.
func (p *Peer) Advance() bool { return p.flush() }

// flush sends as much of the backlog as there is room for, and reports whether any packet left.
func (p *Peer) flush() bool {
	before := p.packets()
	left := !p.flushControls() || !p.flushEnvelopes() || !p.flushStreams()
	if left {
		p.endpoint.Progress.Schedule(&p.job)
	}
	if left != p.backlog.listed {
		if p.backlog.listed = left; left {
			p.endpoint.backlogged++
		} else {
			p.endpoint.backlogged--
		}
	}
	return p.packets() != before
}

// The functions below report whether they sent all that they had.

func (p *Peer) flushControls() bool {
	b := &p.backlog
	for ; b.controlsSent < len(b.controls); b.controlsSent++ {
		if p.reserve(0) == 0 {
			return false
		}
		n := &b.controls[b.controlsSent]
		p.publish(n.kind, uint64(n.a), uint64(n.b), 0)
	}
	b.controls, b.controlsSent = b.controls[:0], 0
	return true
}

func (p *Peer) flushEnvelopes() bool {
	q := &p.backlog.envelopes
	for t := q.first; t != nil; t = q.first {
		if t.stage == queued && !p.sendEnvelope(t) || t.stage == recalled && !p.sendRecall(t) ||
			t.stage == sendingEager && !p.sendData(t, packetEagerData) {
			return false
		}
		if q.unlist(t); t.stage == sendingEager {
			t.complete()
		} else if t.stage == recallable {
			p.endpoint.addRecallable(t)
		}
	}
	return true
}

// flushStreams sends rendezvous data. It pauses while a packetPulledFIN is on its way, which the
// ring's alerts tell. The receiver has then finished one of these sends, and if its request was
// freed, the program may have learnt that and unmapped the buffer.
func (p *Peer) flushStreams() bool {
	q := &p.backlog.streams
	for t := q.first; t != nil; t = q.first {
		if p.out.Alerts() != p.pulled || !p.sendData(t, packetData) {
			return false
		}
		q.unlist(t)
		t.complete()
	}
	return true
}

// sendEnvelope chooses a send's protocol, and sends its first packet.
func (p *Peer) sendEnvelope(t *Transfer) bool {
	if t.mode == Synchronous && t.size+idSize <= p.maxShort && !p.backPressured() {
		return p.sendSynchronous(t)
	}
	next := announced
	if t.eager() {
		if next = sendingEager; t.wantsTicket() {
			next = recallable
		}
	}
	kind, size := packetRTS, mem.SizeOf[rts]()
	if next == sendingEager && t.size <= p.maxShort {
		kind, size = packetShort, t.size
	}
	payload := p.reserve(size)
	if payload == 0 {
		return false
	}
	if t.stage = next; kind == packetShort {
		t.pack(payload, size)
	} else {
		*mem.At[rts](payload) = t.rts()
	}
	p.publish(kind, uint64(t.envelope.context), t.envelope.label, size)
	return true
}

// idSize is the size of a transferID in a payload.
const idSize = 8

// sendSynchronous sends a short synchronous message with its data, which saves the round trip of a
// CTS.
func (p *Peer) sendSynchronous(t *Transfer) bool {
	payload := p.reserve(idSize + t.size)
	if payload == 0 {
		return false
	}
	*mem.At[transferID](payload) = t.id
	if t.stage = announced; t.scattered {
		t.cursor.Pack(payload.Add(idSize), t.size)
	} else {
		shmem.CopyOwned(payload.Add(idSize), t.data, t.size)
	}
	p.publish(packetSynchronous, uint64(t.envelope.context), t.envelope.label, idSize+t.size)
	return true
}

// rts returns the request to send for the protocol that the transfer's stage names.
func (t *Transfer) rts() rts {
	o := rts{size: t.size, send: t.id, eager: t.stage == sendingEager, deferred: t.stage == announced && t.small()}
	if !t.scattered {
		o.addr = t.data
	}
	if t.long {
		o.location = t.location
	}
	if t.stage == recallable {
		o.ticket = t.issueTicket()
	}
	return o
}

func (p *Peer) sendRecall(t *Transfer) bool {
	if p.reserve(0) == 0 {
		return false
	}
	p.publish(packetRecall, uint64(t.ticket), 0, 0)
	t.closeTicket()
	t.stage = sendingEager
	return true
}

func (p *Peer) sendData(t *Transfer, kind uint8) bool {
	for fragment := p.fragmentFor(t.size); t.moved < t.size; {
		n := min(t.size-t.moved, fragment)
		// The peer is streaming to us too, so reply buffers are about to arrive. They are faster to
		// fill than the ring, and worth waiting for.
		if kind == packetData && p.streaming > 0 && p.out.OutOfReplyBuffers(fragment) {
			return false
		}
		payload := p.reserve(n)
		if payload == 0 {
			return false
		}
		t.pack(payload, n)
		p.publish(kind, uint64(t.remote), 0, n)
		if kind == packetData && t.moved < t.size && yieldsLock(n) {
			return false
		}
	}
	return true
}

// fragmentFor returns the packet size that cuts a message into equal parts, so that a reply of the
// same size reuses the same cache lines. It is whole lines, so that no element of a Fold is split.
func (p *Peer) fragmentFor(size int) int {
	if size <= p.fragment {
		return size
	}
	packets := (size + p.fragment - 1) / p.fragment
	return mem.RoundUp((size+packets-1)/packets, mem.CacheLine)
}
