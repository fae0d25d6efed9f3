package board

import (
	"math/bits"

	"gompi/internal/mem"
)

// Spares are the part of a board that ranks swap. A core that has just read a line still owns it,
// and writes it at no cost, where a line of its own slot would first have to come back from its readers.
//
//	two cells | buffers of class 0 | buffers of class 1 | ...
//
// Each two ranks have two buffers in each class of size, one to write and one to read. They serve the
// mutual calls, in which a rank reads all that every other posts. After such a call, the buffers of each
// class that any rank used change hands. A buffer needs no done: its last post was either read to the
// end by its new writer, or is older than a later call that its reader has been seen in.
//
// The cells are for the first post of a team of two, and change hands at every mutual call.
type exchange struct {
	cells   [2]mem.Addr // by the rank that writes each
	buffers mem.Addr
	ranks   int
	largest int    // size that has a class
	swapped uint32 // the classes whose buffers are in the other rank's hands
	used    uint32 // the classes of the current call
}

const (
	leastClassBits = 9
	// reach is the aligned range in which a processor that reads one line fetches others. No two
	// cells or buffers share one.
	reach = 4096
	// largestClass is about what stays in a core's own cache beside the user's buffers.
	largestClass = 512 << 10
)

func exchangeAt(base mem.Addr, ranks, area int) exchange {
	largest := min(1<<(bits.Len(uint(area/(ranks-1)))-1), largestClass)
	if ranks > RoomyRanks {
		largest = 0
	}
	return exchange{cells: [2]mem.Addr{base, base + reach}, buffers: base + 2*reach, ranks: ranks, largest: largest}
}

// end returns the address after the last buffer.
func (s *exchange) end() mem.Addr {
	if s.largest == 0 {
		return s.buffers
	}
	return s.classAt(sizeClass(s.largest) + 1)
}

func sizeClass(size int) int { return bits.Len(uint(size-1) >> leastClassBits) }

func bufferSize(class int) int { return max(1<<(class+leastClassBits), reach) }

func (s *exchange) classAt(class int) mem.Addr {
	return s.buffers.Add((1<<(class+leastClassBits)&^(reach-1) + class*reach) * s.ranks * (s.ranks - 1))
}

// suit reports whether so many bytes for one reader go through a buffer. Among more than two ranks,
// short ones are better packed together.
func (s *exchange) suit(size int) bool {
	return size <= s.largest && (size > reach/2 || size > InlineSize && s.ranks == 2)
}

// note records that some rank uses the class of a size that suits.
func (s *exchange) note(size int) { s.used |= 1 << sizeClass(size) }

// buffer returns where a writer puts a size that suits, and notes it.
func (s *exchange) buffer(writer, reader, size int) mem.Addr {
	class := sizeClass(size)
	if s.note(size); s.swapped>>class&1 != 0 {
		writer, reader = reader, writer
	}
	return s.classAt(class).Add((writer*(s.ranks-1) + placeAmongOthers(reader, writer)) * bufferSize(class))
}

// settle hands over the buffers of the last call.
func (s *exchange) settle() { s.swapped, s.used = s.swapped^s.used, 0 }

func (s *exchange) hold(addr mem.Addr) bool { return addr >= s.buffers }

// inExchange reports whether a writer with so many bytes for each reader puts them in their buffers, and
// posts only that it has. Two ranks use their buffers like any other room.
func (b *Board) inExchange(size int) bool { return b.swapping && !b.paired && b.exchange.suit(size) }
