package p2p

import (
	"gompi/internal/mem"
	"gompi/shmem"
)

const (
	// burst is the most packets taken from one ring before the others get their turn.
	burst = 64
	// longPacket is the size above which copying a packet costs more than another poll.
	longPacket = 4 << 10
	// pollsPerReview is how many polls a ring stays watched without traffic.
	pollsPerReview = 1 << 14
)

// Poll implements progress.Source.
func (e *Endpoint) Poll() (moved bool) {
	for _, r := range e.inbox.Watched {
		if r.Peek() != nil {
			e.drain(r, burst)
			moved = true
		}
	}
	if e.polls++; e.polls&e.choresMask == 0 {
		e.doChores()
	}
	if e.inbox.Rung() && e.answerDoorbells() {
		moved = true
	}
	if e.network != nil {
		if progressed, _ := e.PollNetwork(); progressed {
			moved = true
		}
	}
	if e.recallable.first != nil {
		return e.countPoll(moved)
	}
	return moved
}

// doChores is what only some polls do.
func (e *Endpoint) doChores() {
	if e.polls%pollsPerReview == 0 {
		e.inbox.Review()
	}
	if e.Faults.Tolerant {
		e.look()
	}
}

// Unstall implements progress.Source. It tries each remedy in turn, until one helps.
func (e *Endpoint) Unstall() bool {
	if e.inbox.Sweep(); e.Faults.Tolerant {
		e.look()
	}
	e.retryActive()
	return e.answerDoorbells() || e.recall() || e.pullStalled() || e.MetOtherJobs() && e.noticeDepartures() || e.takeMore()
}

func (e *Endpoint) answerDoorbells() (moved bool) {
	if !e.inbox.Rung() {
		return false
	}
	e.inbox.Collect()
	e.exits.heed()
	for r := e.inbox.Answer(); r != nil; r = e.inbox.Answer() {
		if r.Peek() != nil {
			e.drain(r, burst)
			e.inbox.Remind(r)
			moved = true
		}
	}
	return moved
}

// drain handles up to limit packets from a ring that has at least one.
//
// It stops early when it has completed the last posted receive. The caller is probably waiting for
// just that one, the next cell may be a cache miss, and a message in it would become unexpected and
// be copied twice. For the last reason it also stops after completing a long receive.
func (e *Endpoint) drain(r *shmem.Receiver, limit int) {
	p := e.sender(r)
	for cell := r.Peek(); cell != nil; cell = r.Peek() {
		size := cell.Size()
		received := e.deliver(p, cell)
		if !received {
			payload := r.Payload(cell)
			e.following = r.Following(cell)
			received = e.handle(p, cell.Kind, cell.A, cell.B, payload, size)
			e.following = 0
			r.Consume(cell)
		}
		if limit--; limit == 0 || received && (size > longPacket || e.Counters.Posted == 0) || yieldsLock(size) {
			break
		}
	}
	if r.NeedsService() {
		e.serviceRing(p)
	}
}

// serviceRing follows the reading of packets. It wakes a sender that waits for room, and widens a
// busy ring.
func (e *Endpoint) serviceRing(p *Peer) {
	if p.in.SenderWaits() {
		p.Wake()
	}
	if p.in.Outgrown() {
		if quiet := e.inbox.Widen(p.in); quiet != nil {
			e.sender(quiet).sendControl(packetNarrow, 0, 0)
		}
	}
}

// deliver is the fast path of handle and Consume. It takes a short message that matches the oldest
// posted receive without wildcards, and fits its contiguous buffer. Otherwise it reports false.
func (e *Endpoint) deliver(p *Peer, cell *shmem.Cell) bool {
	t, size := e.posted.first, cell.Size()
	if t == nil || cell.Kind != packetShort || t.envelope != envelopeIn(cell) ||
		e.posted.index.envelopes != 0 || size > t.size || t.scattered {
		return false
	}
	e.posted.unlist(t)
	e.Counters.Posted--
	e.countReceived(size)
	t.peer, t.Status.Source, t.Status.Tag, t.Status.Bytes = p, t.envelope.source(), t.envelope.tag(), size
	if t.fold.Kernel == nil {
		p.in.Take(cell, t.data)
	} else {
		t.fold.take(p.in, cell, t.data)
	}
	t.complete()
	return true
}

// handle acts on one packet from either transport, and reports whether that completed a receive.
func (e *Endpoint) handle(p *Peer, kind uint8, a, b uint64, payload mem.Addr, size int) bool {
	if p.ignored {
		return false
	}
	var t *Transfer
	switch kind {
	case packetShort, packetSynchronous:
		v, o := envelope{Context(a), b}, rts{eager: true, synchronous: kind == packetSynchronous}
		if o.synchronous {
			o.send, payload, size = *mem.At[transferID](payload), payload.Add(idSize), size-idSize
		}
		if t = e.matchPosted(p, v, size); t == nil {
			o.size = size
			e.hold(p, v, &o).fill(payload, size)
			return false
		}
		p.confirm(&o)
	case packetRTS:
		e.onRTS(p, envelope{Context(a), b}, mem.At[rts](payload))
	case packetEagerData:
		if t = p.eagerTo.receive; t == nil && p.eagerTo.message.fill(payload, size) {
			p.eagerTo.message = nil
		}
	case packetData:
		t = e.transfer(transferID(a)) // nil if the receiver has pulled the data itself
	case packetRecall:
		e.onRecall(p, uint32(a))
	case packetHelp:
		e.transfer(transferID(a)).help(*mem.At[sharedCopy](payload))
	case packetNarrow:
		p.out.Narrow()
		p.sendControl(packetNarrowed, 0, 0)
	case packetNarrowed:
		e.inbox.Reclaim(p.in)
	case packetNotice:
		p.onNotice(a, b)
	case packetActive:
		p.onActive(HandlerID(a), b, payload, size)
	case packetCancel:
		e.onCancel(p, transferID(a))
	default:
		e.onAnswer(p, kind, transferID(a), transferID(b))
	}
	if t == nil || !t.unpack(payload, size) {
		return false
	}
	if t.stage == pullable {
		e.removePullable(t)
	}
	t.complete()
	return true
}

// confirm sends the FIN for a short synchronous message that a receive has matched.
func (p *Peer) confirm(o *rts) {
	if o.synchronous {
		p.sendControl(packetFIN, o.send, 0)
	}
}

// matchPosted returns the receive that a new message is for, or nil.
func (e *Endpoint) matchPosted(p *Peer, v envelope, length int) *Transfer {
	t := e.posted.take(v)
	if t != nil {
		e.Counters.Posted--
		t.match(p, v, length)
	}
	return t
}

// onRTS matches a request to send, or queues it as unexpected.
func (e *Endpoint) onRTS(p *Peer, v envelope, o *rts) {
	switch t := e.matchPosted(p, v, o.size); {
	case t == nil && o.eager:
		p.eagerTo = destination{message: e.hold(p, v, o)}
	case t == nil && o.ticket != 0:
		p.tickets.awaiting[o.ticket%shmem.Tickets] = destination{message: e.hold(p, v, o)}
	case t == nil:
		e.hold(p, v, o)
		e.overflow.deferred = e.overflow.deferred || o.deferred
	case o.eager:
		p.eagerTo = destination{receive: t}
	default:
		t.accept(o)
	}
}

// onAnswer handles a receiver's answer to one of this rank's sends.
func (e *Endpoint) onAnswer(p *Peer, kind uint8, send, receive transferID) {
	if kind == packetPulledFIN {
		p.pulled++
		kind = packetFIN
	}
	t := e.transfer(send)
	if t != nil && t.ticket != 0 {
		t.closeTicket()
	}
	switch {
	case t == nil: // all its data had left before the receiver pulled them, so it is complete
	case kind == packetCTS:
		t.onCTS(receive)
	case kind == packetBulkCTS:
		t.onBulkCTS(uint64(receive))
	case kind == packetFIN:
		t.onFIN()
	case kind == packetCancelled:
		t.cancelled()
	}
}
