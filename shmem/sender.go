package shmem

import (
	"sync/atomic"

	"gompi/internal/mem"
)

// A Sender is the writing end of a ring.
type Sender struct {
	ring
	replies     *replyPool
	reserved    area   // where the last Reserve put a payload that was not inline
	packetLimit uint32 // how far the receiver had made room when we last read its position
	byteLimit   uint32 // the same, in the data area
	congested   bool   // our copy of the header's
	wantsRoom   bool
	slot        int           // our number in the receiver's inbox
	control     *controlBlock // the receiver's
	segment     *Segment
	writer      Writer
}

func (s *Segment) newSender(r ring, t *replyPool, to, slot int) Sender {
	return Sender{ring: r, replies: t, packetLimit: r.geometry.Cells, byteLimit: r.dataSize, control: s.controlBlock(to), slot: slot, segment: s}
}

// Closed returns the writing end of a ring that nobody reads, and that never has room.
func Closed() Sender {
	return Sender{ring: ring{header: new(ringHeader)}, replies: new(noReplyPool()), control: new(controlBlock)}
}

// Geometry returns the size of the ring.
func (s *Sender) Geometry() Geometry { return s.geometry }

// Packets returns a count that changes with each packet sent.
func (s *Sender) Packets() uint32 { return s.stamp }

// WakeWord returns the receiver's wake-up word.
func (s *Sender) WakeWord() *WakeWord { return &s.control.wakeWord }

// next returns the cell of the next packet.
func (s *Sender) next() *Cell {
	if replyCell := s.replies.held[0]; replyCell != nil {
		return replyCell
	}
	return s.cell
}

// Reserve returns where to write the next packet's payload, which Publish must then send. If the
// ring is full it returns 0, and the receiver will wake this process when it has made room.
func (s *Sender) Reserve(size int) mem.Addr {
	if size <= InlineSize && s.packets != s.packetLimit {
		return mem.Of(&s.next().inline)
	}
	return s.reserveSlow(size)
}

func (s *Sender) reserveSlow(size int) mem.Addr {
	if !s.fits(size) {
		s.refresh()
		if full := !s.fits(size); full != s.wantsRoom {
			s.wantsRoom = full
			s.header.wantsRoom.Store(full)
		}
		if s.wantsRoom {
			return 0
		}
	}
	if size <= InlineSize {
		return mem.Of(&s.next().inline)
	}
	if buffers := s.replies.buffersFor(size); buffers.height > 0 {
		s.reserved = buffers.pop()
		return s.replies.buffer(s.reserved, size)
	}
	start, end := s.run(size)
	s.reserved, s.bytes = s.area, end
	return s.dataAt(start)
}

func (s *Sender) fits(size int) bool {
	if size > InlineSize && s.replies.buffersFor(size).height == 0 {
		if _, end := s.run(size); int32(s.byteLimit-end) < 0 {
			return false
		}
	}
	return s.packets != s.packetLimit
}

// HasRoom guesses whether size bytes, in packets of the largest payload, could be sent without waiting.
func (s *Sender) HasRoom(size int) bool {
	fragment := min(size, s.geometry.MaxPayload())
	if size -= fragment * int(s.replies.buffersFor(fragment).height); size <= 0 {
		return true
	}
	if size += fragment; int(s.byteLimit-s.bytes) < size { // a payload does not wrap, which may waste one
		s.refresh()
	}
	return int(s.byteLimit-s.bytes) >= size
}

// OutOfReplyBuffers reports whether the pair uses reply buffers, and the receiver owns all of this
// size.
func (s *Sender) OutOfReplyBuffers(size int) bool {
	return s.replies.perClass != 0 && s.replies.buffersFor(size).height == 0
}

// refresh reads the receiver's position and requests, which usually costs a cache miss.
func (s *Sender) refresh() {
	if offset := s.header.wideAt.Load(); offset != 0 && s.area != wideArea {
		s.widen(int(offset))
	}
	s.packetLimit = atomic.LoadUint32(&s.header.cellsRead) + s.geometry.Cells
	s.byteLimit = atomic.LoadUint32(&s.header.bytesRead) + s.dataSize
	s.congested = s.header.congested.Load()
}

// Fill copies a payload to where Reserve said.
func (s *Sender) Fill(payload, data mem.Addr, size int) {
	if s.reserved >= firstReplyBuffer {
		CopyOwned(payload, data, size)
	} else {
		s.writer.Copy(payload, data, size)
	}
}

// Send is Reserve, Fill and Publish. It reports whether there was room.
func (s *Sender) Send(kind uint8, a, b uint64, payload mem.Addr, size int) bool {
	if size <= InlineSize && s.packets != s.packetLimit {
		mem.CopySmall(mem.Of(&s.next().inline), payload, size)
	} else if at := s.reserveSlow(size); at != 0 {
		s.Fill(at, payload, size)
	} else {
		return false
	}
	s.Publish(kind, a, b, size)
	return true
}

// Publish sends the packet whose payload, of this size, was reserved last. It rings the receiver's
// doorbell if the ring is not watched, and wakes the receiver if it sleeps.
func (s *Sender) Publish(kind uint8, a, b uint64, size int) {
	cell := s.next()
	cell.size, cell.area, cell.Kind, cell.A, cell.B = uint16(size), s.reserved, kind, a, b
	if cell == s.cell {
		StoreRelease(&cell.stamp, s.packets+1)
		if s.step(); s.packets%cellsAhead == 0 {
			s.claimAhead()
		}
	} else {
		StoreRelease(&cell.stamp, s.stamp)
		if s.replies.giveCell(); s.stamp/stampStep&(s.geometry.Cells-1) == 0 {
			s.congested = s.header.congested.Load() // a ring that never fills is never refreshed
		}
	}
	s.stamp += stampStep
	if !s.header.watched.Load() {
		s.control.ringDoorbell(s.slot)
	}
	s.control.wakeWord.Wake()
}

// cellsAhead is how many cells claimAhead takes at once.
const cellsAhead = 8

// claimAhead moves the cache lines of the coming cells to this core, all at once. A store that
// waits for its line holds up every store behind it, so a stream of packets would otherwise pay one
// cache miss after another. It must store: a prefetch does not take ownership of a line that both
// cores hold.
func (s *Sender) claimAhead() {
	if s.packetLimit-s.packets >= 2*cellsAhead {
		for i := range uint32(cellsAhead) {
			mem.At[Cell](s.cellAt(s.packets + cellsAhead + i)).size = 0
		}
	}
}

// Alerts returns how often the receiver has called Alert.
func (s *Sender) Alerts() uint32 { return s.header.alerts.Load() }

// Congested reports whether the receiver has asked for back-pressure. The request is seen within
// one lap of the ring, and its withdrawal at once.
func (s *Sender) Congested() bool {
	if s.congested {
		s.congested = s.header.congested.Load()
	}
	return s.congested
}
