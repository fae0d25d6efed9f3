package shmem

import (
	"sync/atomic"

	"gompi/internal/mem"
)

// A Receiver is the reading end of a ring.
type Receiver struct {
	ring
	replyPool replyPool
	streak    uint // cells read since the ring was last found empty
	// Slot is the sender's index among the members; a higher one belongs to a guest.
	Slot       int
	watched    bool
	reviewed   uint32 // the stamp at the last review
	known      bool   // it has rung the doorbell
	considered bool   // for widening
	wideData   mem.Addr
}

// Peek returns the next packet's cell, or nil if none has come.
func (r *Receiver) Peek() *Cell {
	// In another order, a baton and the cell sent after it could both come between two loads.
	stamp := atomic.LoadUint32(&r.cell.stamp)
	if atomic.LoadUint32(&r.replyPool.away[0].stamp) == r.stamp {
		return r.replyPool.away[0]
	}
	if atomic.LoadUint32(&r.replyPool.away[1].stamp) == r.stamp {
		return r.replyPool.away[1]
	}
	if stamp == r.packets+1 {
		return r.cell
	}
	r.streak = 0
	return nil
}

// discretion is for how many turns of a spin Await does not look: about as long as a reply takes to
// write. A look takes a baton's line from the core that is about to reply in it.
const replyTurns = 3

// Await is Peek, tried for up to so many turns.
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

// Payload returns the address of the payload of the cell that Peek returned. Consume relies on it
// having been called.
func (r *Receiver) Payload(cell *Cell) mem.Addr {
	if cell.size <= InlineSize {
		return mem.Of(&cell.inline)
	}
	if cell.area >= firstReplyBuffer {
		return r.replyPool.buffer(cell.area, cell.Size())
	}
	if cell.area != r.area {
		r.moveTo(r.wideData)
	}
	start, _ := r.run(cell.Size())
	return r.dataAt(start)
}

// Following returns the payload after that of the cell that Peek returned, if both are long and it
// has come. Otherwise it returns 0. It is a hint for CopyPart.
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
		return r.replyPool.buffer(next.area, next.Size())
	case next.area == cell.area:
		_, end := r.run(cell.Size())
		return r.dataAt(end)
	}
	return 0
}

// Consume is done with the cell that Peek returned.
func (r *Receiver) Consume(cell *Cell) {
	switch r.stamp += stampStep; {
	case cell.size <= InlineSize:
	case cell.area >= firstReplyBuffer:
		r.replyPool.buffersFor(cell.Size()).push(cell.area)
	default:
		_, r.bytes = r.run(cell.Size())
		StoreRelease(&r.control.bytesRead, r.bytes)
	}
	if cell != r.cell {
		r.replyPool.gainCell(cell)
		return
	}
	// A sender that waits for room polls this word, and each store would have to take its line back.
	if r.step(); r.packets&((r.geometry.Cells-1)/8) == 0 {
		StoreRelease(&r.control.cellsRead, r.packets)
	}
	// A receiver that is behind would wait for each line in turn. One that is not would take lines too soon.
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

// NeedsService reports whether SenderWaits or Outgrown.
func (r *Receiver) NeedsService() bool { return r.SenderWaits() || r.Outgrown() }

// SenderWaits reports whether the sender found the ring full, and wants its bell rung.
func (r *Receiver) SenderWaits() bool { return r.control.wantsRoom.Load() }

// SetCongested asks the sender to hold back, or withdraws that request. Packets still flow.
func (r *Receiver) SetCongested(congested bool) { r.control.congested.Store(congested) }

// Alert raises a count that the sender sees at once, where a packet to it would wait to be read.
func (r *Receiver) Alert() { r.control.alerts.Add(1) }

// Guest returns the address of a sender from another job.
func (r *Receiver) Guest() Address { return r.control.guest }
