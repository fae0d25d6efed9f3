package board

import (
	"math/bits"

	"gompi/internal/mem"
)

// An exchange is the part of a board whose ownership passes back and forth between two ranks. It exists for
// speed alone. A core that has just read a cache line can write it at no further cost, whereas a line of its
// own slot must first be taken back from the readers. So it pays to reply in the memory that was last read.
//
//	two cells | buffers of size class 0 | buffers of size class 1 | ...
//
// Every two ranks have two buffers in each size class, and each rank writes one of them. After a mutual call
// that used a class, all ranks swap their buffers of that class. No rank has to wait before it writes such a
// buffer. If the last post in it was meant for this rank, this rank has read it. If not, the post is from
// before a mutual call that has since been completed, so its reader has moved on.
//
// A team of two uses the buffers for all that it posts in a mutual call, and the two cells for the first post.
// A larger team uses them for the blocks of an all-to-all. A tree of several groups does not use them.
type exchange struct {
	cells   [2]mem.Addr // by the rank that writes each
	buffers mem.Addr
	ranks   int
	largest int // the size of the largest class, or 0 if there are no buffers

	usable  bool
	swapped uint32 // the classes in which each rank now writes the buffer that was at first the other's

	// These describe the current call.
	active        bool     // it may use the exchange
	paired        bool     // it is active, in a team of two
	used          uint32   // the classes that some rank has used
	room, roomEnd mem.Addr // what is left of this rank's buffer, if paired
}

const (
	// ExchangeRanks is the largest team that has exchange buffers, whose number grows with its square.
	ExchangeRanks = 32
	// smallestClassBits is the logarithm of the size of class 0.
	smallestClassBits = 9
	// largestClass is about what stays in a core's own cache beside the program's buffers.
	largestClass = 512 << 10
	// prefetchSpan is the aligned range within which a processor that reads one line also fetches others.
	// No two cells or buffers lie in the same one.
	prefetchSpan = 4096
)

func exchangeAt(base mem.Addr, ranks, area int) exchange {
	x := exchange{cells: [2]mem.Addr{base, base + prefetchSpan}, buffers: base + 2*prefetchSpan, ranks: ranks}
	if ranks <= ExchangeRanks {
		x.largest = min(1<<(bits.Len(uint(area/(ranks-1)))-1), largestClass)
	}
	return x
}

// end returns the address after the last buffer.
func (x *exchange) end() mem.Addr {
	if x.largest == 0 {
		return x.buffers
	}
	return x.classAt(sizeClass(x.largest) + 1)
}

func sizeClass(size int) int { return bits.Len(uint(size-1) >> smallestClassBits) }

func bufferSize(class int) int { return max(1<<(class+smallestClassBits), prefetchSpan) }

// classAt returns the address of the first buffer of a class.
func (x *exchange) classAt(class int) mem.Addr {
	return x.buffers.Add((1<<(class+smallestClassBits)&^(prefetchSpan-1) + class*prefetchSpan) * x.ranks * (x.ranks - 1))
}

// begin swaps the buffers that the last call used, and prepares for one in which this rank posts size bytes.
func (x *exchange) begin(me, size int, mutual bool) {
	x.swapped, x.used = x.swapped^x.used, 0
	x.room, x.roomEnd = 0, 0
	x.active = mutual && x.usable
	if x.paired = x.active && x.ranks == 2; x.paired {
		x.cells[0], x.cells[1] = x.cells[1], x.cells[0]
		if x.suits(size) {
			x.room = x.buffer(me, 1-me, size)
			x.roomEnd = x.room.Add(bufferSize(sizeClass(size)))
		}
	}
}

// suits reports whether size bytes for one reader go through a buffer. Among more than two ranks, short
// blocks are better packed together in one post.
func (x *exchange) suits(size int) bool {
	return size <= x.largest && (size > prefetchSpan/2 || size > InlineSize && x.ranks == 2)
}

// carriesBlocks reports whether a rank that has size bytes for each reader puts them in the buffers that it
// shares with each, and posts only that it has done so.
func (x *exchange) carriesBlocks(size int) bool { return x.active && !x.paired && x.suits(size) }

// note records that some rank uses the class of a size in this call.
func (x *exchange) note(size int) { x.used |= 1 << sizeClass(size) }

// buffer returns where a writer puts size bytes for a reader, and notes the class as used.
func (x *exchange) buffer(writer, reader, size int) mem.Addr {
	class := sizeClass(size)
	if x.note(size); x.swapped>>class&1 != 0 {
		writer, reader = reader, writer
	}
	return x.classAt(class).Add((writer*(x.ranks-1) + indexAmongOthers(reader, writer)) * bufferSize(class))
}

// indexAmongOthers numbers the ranks other than a writer from 0.
func indexAmongOthers(rank, writer int) int {
	if rank > writer {
		return rank - 1
	}
	return rank
}
