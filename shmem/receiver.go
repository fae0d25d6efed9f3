package shmem

import (
	"sync/atomic"

	"gompi/internal/mem"
)

// A Receiver is the reading end of a ring.
type Receiver struct {
	ring
	replies replyPool
	streak  uint // cells read since the ring was last found empty
	// Slot is the sender's number among the members. A higher slot belongs to a guest.
	Slot     int
	watched  bool
	reviewed uint32 // the value of stamp at the last Inbox.Review
	known    bool   // it is in Inbox.known
	wide     wideState
}

// Peek returns the next packet's cell, or nil if none has come.
func (r *Receiver) Peek() *Cell {
	// The ring's cell is read first. Otherwise a packet in a reply cell and a later one in the ring
	// could both arrive between two loads, and the later would be taken first.
	stamp := atomic.LoadUint32(&r.cell.stamp)
	if atomic.LoadUint32(&r.replies.away[0].stamp) == r.stamp {
		return r.replies.away[0]
	}
	if atomic.LoadUint32(&r.replies.away[1].stamp) == r.stamp {
		return r.replies.away[1]
	}
	if stamp == r.packets+1 {
		return r.cell
	}
	r.streak = 0
	return nil
}

// replyTurns is how many turns Await spins before its first look, which is about as long as the
// peer takes to write a reply. A look would take the reply cell's line from the core that is about
// to write it.
const replyTurns = 3

// Await spins for up to so many turns until Peek finds a packet.
func (r *Receiver) Await(turns int) *Cell {
	for turn := range turns {
		if Relax(); turn < replyTurns {
			continue
		}
		if cell := r.Peek(); cell != nil {
			return cell
		}
	}
	return nil
}

// Payload returns the address of the payload of the cell that Peek returned. It must be called
// before Consume, because it follows the sender's moves between areas.
func (r *Receiver) Payload(cell *Cell) mem.Addr {
	if cell.size <= InlineSize {
		return mem.Of(&cell.inline)
	}
	if cell.area >= firstReplyBuffer {
		return r.replies.buffer(cell.area, cell.Size())
	}
	if cell.area != r.area {
		r.moveTo(cell.area, r.wide.block.Addr)
	}
	start, _ := r.run(cell.Size())
	return r.dataAt(start)
}

// Following returns the payload of the packet after cell, as a prefetch hint for CopyPart. It
// returns 0 unless that packet has arrived and both are long.
func (r *Receiver) Following(cell *Cell) mem.Addr {
	if cell.size <= MaxPayload/2 {
		return 0
	}
	packet := r.packets
	if cell == r.cell {
		packet++
	}
	prefetch(r.cellAt(packet + 1))
	next := mem.At[Cell](r.cellAt(packet))
	switch {
	case atomic.LoadUint32(&next.stamp) != packet+1 || next.size <= MaxPayload/2:
	case next.area >= firstReplyBuffer:
		return r.replies.buffer(next.area, next.Size())
	case next.area == cell.area:
		_, end := r.run(cell.Size())
		return r.dataAt(end)
	}
	return 0
}

// Consume frees the packet that Peek returned.
func (r *Receiver) Consume(cell *Cell) {
	switch r.stamp += stampStep; {
	case cell.size <= InlineSize:
	case cell.area >= firstReplyBuffer:
		r.replies.buffersFor(cell.Size()).push(cell.area)
	default:
		_, r.bytes = r.run(cell.Size())
		StoreRelease(&r.header.bytesRead, r.bytes)
	}
	if cell != r.cell {
		r.replies.gainCell(cell)
		return
	}
	// The position is published only eight times a lap. A sender that waits for room polls it, so
	// each store would be a cache miss.
	if r.step(); r.packets&((r.geometry.Cells-1)/8) == 0 {
		StoreRelease(&r.header.cellsRead, r.packets)
	}
	// Prefetch only when we lag behind the sender. Otherwise we would take lines that it has yet to
	// write.
	if r.streak++; r.streak > 2 {
		prefetch(r.cellAt(r.packets + cellsAhead/2))
	}
}

// Take copies the payload of the cell that Peek returned, and consumes it.
func (r *Receiver) Take(cell *Cell, dst mem.Addr) {
	if size := cell.Size(); size > InlineSize {
		Copy(dst, r.Payload(cell), size)
	} else {
		mem.CopySmall(dst, mem.Of(&cell.inline), size)
	}
	r.Consume(cell)
}

// NeedsService reports whether SenderWaits or Outgrown is true.
func (r *Receiver) NeedsService() bool { return r.SenderWaits() || r.Outgrown() }

// SenderWaits reports whether the sender found the ring full, and wants to be woken.
func (r *Receiver) SenderWaits() bool { return r.header.wantsRoom.Load() }

// SetCongested asks the sender for back-pressure, or withdraws that request. It is only a flag for
// the layer above: packets still flow.
func (r *Receiver) SetCongested(congested bool) { r.header.congested.Store(congested) }

// Alert increments a counter that the sender can read at once, whereas a packet would wait its turn
// in a ring.
func (r *Receiver) Alert() { r.header.alerts.Add(1) }

// Guest returns the address of a sender from another job.
func (r *Receiver) Guest() Address { return r.header.guest }
