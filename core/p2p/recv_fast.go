package p2p

import (
	"gompi/core/datatype"
	"gompi/core/request"
	"gompi/internal/door"
	"gompi/shmem"
)

const (
	// awaitSpins is how long a receive spins on one ring before it is posted like any other.
	awaitSpins = 64
	// awaitsPerPoll sends one receive in so many the slow way, which polls, so that one busy sender
	// cannot starve all other work.
	awaitsPerPoll = 256
)

// A Receipt is the result of a receive from a known source. Unlike a status, it fits in registers.
type Receipt struct{ Tag, Bytes int }

// Status returns the status of the receive.
func (r Receipt) Status(source int) request.Status {
	return request.Status{Source: source, Tag: r.Tag, Bytes: r.Bytes}
}

// mayBypassQueues reports whether both matching queues are empty, and no poll is due.
func (e *Endpoint) mayBypassQueues() bool {
	return e.Counters.Posted|e.Counters.Unexpected == 0 && uint(e.Counters.MessagesReceived)%awaitsPerPoll != 0
}

// TryRecv is the fast path of a blocking receive from a known source. It spins on that source's
// ring for a moment, and takes the next message if it is short, matches and fits. Otherwise it
// reports false, having changed nothing. f may be nil.
//
// The receive need not be posted, because both matching queues are empty: no earlier receive could
// claim the message, and no earlier message could match the receive.
func (e *Endpoint) TryRecv(ch *Channel, b datatype.Buffer, source, tag int, f *Fold) (Receipt, bool) {
	if source < 0 || !e.mayBypassQueues() || e.refuses(ch) {
		return Receipt{}, false
	}
	p := e.peers[ch.Peers.Proc(source)]
	data, contiguous := b.Contiguous()
	if p == nil || p.in == nil || !contiguous {
		return Receipt{}, false
	}
	r, want, room := p.in, envelopeOf(ch.Context, source, tag), b.Size()
	cell := r.Peek()
	if cell == nil && e.Progress.Idle() && !door.Wanted() {
		cell = r.Await(min(awaitSpins, e.Progress.Policy.Spins))
	}
	if cell == nil || cell.Kind != packetShort {
		return Receipt{}, false
	}
	got, size := envelopeIn(cell), cell.Size()
	if size > room || want != got && !want.selects(got) {
		return Receipt{}, false
	}
	if e.countReceived(size); f == nil {
		r.Take(cell, data)
	} else {
		f.take(r, cell, data)
	}
	if r.NeedsService() {
		e.serviceRing(p)
	}
	return Receipt{got.tag(), size}, true
}

func envelopeIn(cell *shmem.Cell) envelope { return envelope{Context(cell.A), cell.B} }
