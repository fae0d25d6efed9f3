package p2p

import (
	"gompi/internal/door"
	"gompi/internal/mem"
	"gompi/shmem"
)

// A backlog is what waits for room in the ring to one peer. Notes go first, since the peer may be
// waiting for them; then envelopes, in order; then the data of accepted sends.
type backlog struct {
	envelopes    transferList // the first may be pushing
	streams      transferList
	controls     []controlPacket
	controlsSent int
	listed       bool // counted in Endpoint.backlogged
}

// notify sends a packet with no payload, now or when there is room.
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

// Advance is for package progress.
func (p *Peer) Advance() bool { return p.flush() }

// flush fills the ring from the backlog, and reports whether any packet left.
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

// flushStreams waits while a packetPulledFIN is on its way. If that is for a send whose request was freed,
// the program may know already that the message has come, and have unmapped the buffer.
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

// idSize is that of a transferID in a payload.
const idSize = 8

// sendSynchronous sends a short message with its offer, which saves a round trip.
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

// offer describes a send that has just entered its next stage.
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
		// In an exchange, the lines that are about to come are the best room for the next packets.
		if kind == packetData && p.streaming > 0 && p.out.OutOfReplyBuffers(fragment) {
			return false
		}
		payload := p.reserve(n)
		if payload == 0 {
			return false
		}
		t.pack(payload, n)
		p.publish(kind, uint64(t.remote), 0, n)
	}
	return true
}

// fragmentFor cuts a message into even packets, so that a reply of its size fits the same lines.
// Whole cache lines keep a Fold's elements whole.
func (p *Peer) fragmentFor(size int) int {
	if size <= p.fragment {
		return size
	}
	packets := (size + p.fragment - 1) / p.fragment
	return mem.RoundUp((size+packets-1)/packets, mem.CacheLine)
}
