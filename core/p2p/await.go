package p2p

import (
	"gompi/core/request"
	"gompi/internal/door"
	"gompi/shmem"
)

const (
	// awaitSpins is how long a receive looks at one ring alone before it is posted like any other.
	awaitSpins = 64
	// awaitsPerPoll keeps one busy sender from starving all other work.
	awaitsPerPoll = 256
)

// await is the short way of a blocking receive. With both queues empty, nothing could match before
// this receive or be matched by it before the next message from its source. So it need not be posted:
// it watches that one cell, and returns it if the message is whole and fits. Otherwise it returns nil.
func (e *Engine) await(ch *Channel, source, tag, room int) (*Peer, *shmem.Cell) {
	if source < 0 || e.Counters.Posted|e.Counters.Unexpected != 0 || uint(e.Counters.MessagesReceived)%awaitsPerPoll == 0 {
		return nil, nil
	}
	p := e.peers[ch.Peers.Proc(source)]
	if p == nil || p.in == nil {
		return nil, nil
	}
	want := envelopeOf(ch.Context, source, tag)
	cell := p.in.Peek()
	if cell == nil && e.Progress.Idle() && !door.Wanted() {
		cell = p.in.Await(min(awaitSpins, e.Progress.Patience.Spins))
	}
	if cell == nil || cell.Kind != packetWhole || cell.Size() > room {
		return nil, nil
	}
	if got := envelopeIn(cell); want != got && !want.selects(got) {
		return nil, nil
	}
	return p, cell
}

func envelopeIn(cell *shmem.Cell) envelope { return envelope{Context(cell.A), cell.B} }

// claimCell counts a whole message as received, and returns its status.
func (e *Engine) claimCell(cell *shmem.Cell) request.Status {
	e.countReceived(cell.Size())
	v := envelopeIn(cell)
	return request.Status{Source: v.source(), Tag: v.tag(), Bytes: cell.Size()}
}
