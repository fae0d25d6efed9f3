package coll

import (
	"math/bits"

	"gompi/internal/mem"
)

// Spares are the part of a board that ranks swap. A core that has just read a line still owns it,
// and writes it at no cost, where a line of its own seat would first have to come back from its readers.
//
//	two cells | slots of class 0 | slots of class 1 | ...
//
// Each two ranks have two slots in each class of size, one to write and one to read. They serve the
// mutual calls, in which a rank reads all that every other posts. After such a call, the slots of each
// class that any rank used change hands. A slot needs no done: its last post was either read to the
// end by its new writer, or is older than a later call that its reader has been seen in.
//
// The cells are for the first post of a team of two, and change hands at every mutual call.
type spares struct {
	cells   [2]mem.Addr // by the rank that writes each
	slots   mem.Addr
	ranks   int
	largest int    // size that has a class
	swapped uint32 // the classes whose slots are in the other rank's hands
	used    uint32 // the classes of the current call
}

const (
	leastSpareBits = 9
	// reach is the aligned range in which a processor that reads one line fetches others. No two
	// cells or slots share one.
	reach = 4096
	// largestSpare is about what stays in a core's own cache beside the user's buffers.
	largestSpare = 512 << 10
)

func sparesAt(base mem.Addr, ranks, area int) spares {
	largest := min(1<<(bits.Len(uint(area/(ranks-1)))-1), largestSpare)
	if ranks > roomyRanks {
		largest = 0
	}
	return spares{cells: [2]mem.Addr{base, base + reach}, slots: base + 2*reach, ranks: ranks, largest: largest}
}

// end returns the address after the last slot.
func (s *spares) end() mem.Addr {
	if s.largest == 0 {
		return s.slots
	}
	return s.classAt(spareClass(s.largest) + 1)
}

func spareClass(size int) int { return bits.Len(uint(size-1) >> leastSpareBits) }

func slotSize(class int) int { return max(1<<(class+leastSpareBits), reach) }

func (s *spares) classAt(class int) mem.Addr {
	return s.slots.Add((1<<(class+leastSpareBits)&^(reach-1) + class*reach) * s.ranks * (s.ranks - 1))
}

// suit reports whether so many bytes for one reader go through a slot. Among more than two ranks,
// short ones are better packed together.
func (s *spares) suit(size int) bool {
	return size <= s.largest && (size > reach/2 || size > inlineSize && s.ranks == 2)
}

// note records that some rank uses the class of a size that suits.
func (s *spares) note(size int) { s.used |= 1 << spareClass(size) }

// slot returns where a writer puts a size that suits, and notes it.
func (s *spares) slot(writer, reader, size int) mem.Addr {
	class := spareClass(size)
	if s.note(size); s.swapped>>class&1 != 0 {
		writer, reader = reader, writer
	}
	return s.classAt(class).Add((writer*(s.ranks-1) + placeAmongOthers(reader, writer)) * slotSize(class))
}

// settle hands over the slots of the last call.
func (s *spares) settle() { s.swapped, s.used = s.swapped^s.used, 0 }

func (s *spares) hold(addr mem.Addr) bool { return addr >= s.slots }

// inSlots reports whether a writer with so many bytes for each reader puts them in their slots, and
// posts only that it has. Two ranks use their slots like any other room.
func (b *board) inSlots(size int) bool { return b.swapping && !b.paired && b.spares.suit(size) }
