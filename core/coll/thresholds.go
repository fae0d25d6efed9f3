package coll

import (
	"math/bits"

	"gompi/core/coll/board"
	"gompi/core/sched"
	"gompi/internal/mem"
)

// Every choice of an algorithm is made here, from the GOMPI_COLL_* settings and these constants.
// All ranks must come to the same choice, so it may depend only on what they all know.
const (
	// oversubscribedFlat multiplies the ranks that count as few when they outnumber the CPUs. A round then
	// costs every rank a context switch, which buys many messages.
	oversubscribedFlat = 4
	// boardRetry is how many blocking calls pass before a team that was refused a board asks again.
	boardRetry = 4096
	// boardReads bounds, in short vectors, what a rank reads in a reduction that is not sliced.
	boardReads = 4
	// window is how many peers a rank exchanges blocks with at once.
	window = 64
	// mappedShorts is how many short vectors make one that is worth mapping.
	mappedShorts = 4
)

// An algorithm is one of the three that most collectives have.
type algorithm uint8

const (
	flat      algorithm = iota // one round, with a message for every peer
	alongTree                  // logarithmic rounds of whole vectors
	sliced                     // each rank handles its slice of the vector
)

func (t *Team) oversubscribed() bool {
	return t.oneJob && !t.distant && t.pool.messages.Oversubscribed()
}

// few reports whether a message to each of n ranks costs less than rounds of forwarding.
func (t *Team) few(n int) bool {
	limit := t.pool.messages.Settings.CollFlatRanks
	return n <= limit || n <= limit*oversubscribedFlat && t.oversubscribed()
}

func (t *Team) short(size int) bool { return size <= t.pool.messages.Settings.CollShort }

// worthSlicing reports whether n slices of a vector pay for their messages.
func (t *Team) worthSlicing(size, n int) bool {
	return !t.short(size) && size/n >= t.pool.messages.Settings.CollMinSlice
}

// maxSlice bounds the scratch memory of a sliced reduction, which goes round as often as it must.
func (t *Team) maxSlice() int { return t.pool.messages.Settings.CollMaxSlice }

// chooseBcast ignores the size within a host, so that ranks which disagree on it get an error
// rather than a hang.
func (t *Team) chooseBcast(c *subgroup, size int) algorithm {
	switch {
	case !c.distant && t.few(c.size):
		return flat
	case c.distant && c.size > 3 && size > t.maxSlice() && t.worthSlicing(size, c.size):
		return sliced
	}
	return alongTree
}

// chooseReduction serves reduce and allreduce. Two members fold straight out of the ring, which
// slices improve on only by needing less memory.
func (t *Team) chooseReduction(c *subgroup, size int, r *sched.Reducer) algorithm {
	switch {
	case t.worthSlicing(size, c.size) && r.Chunkable() && (c.size > 2 || size > t.maxSlice()):
		return sliced
	case t.few(c.size) && t.short(size):
		return flat
	}
	return alongTree
}

// triesMapped reports whether a reduction is long enough to pay for asking where the ranks' buffers are.
func (t *Team) triesMapped(v *sched.Vector) bool {
	return v.Size > mappedShorts*t.pool.messages.Settings.CollShort && v.Op.Predefined() && t.fitsBoard()
}

// prefersMapped is this rank's vote. In place, a result goes to lines that its writer has just read.
// Otherwise each line crosses between the cores twice, which two ranks may avoid by copying.
func (t *Team) prefersMapped(v *sched.Vector) bool {
	return t.size > 2 || v.Send.Addr == v.Recv.Addr || v.Size > t.copied(true)
}

// copied returns how many bytes are better copied through shared memory than mapped. That costs a wait
// for the readers, which a rank that gives and takes in the same call pays anyway, unless ranks share CPUs.
func (t *Team) copied(mutual bool) int {
	messages := t.pool.messages
	if mutual && !t.oversubscribed() {
		return messages.ExchangeLimit()
	}
	return messages.Settings.EagerLimit
}

func (t *Team) chooseScan(size int) algorithm {
	if t.size <= 2 || t.few(t.size) && t.short(size) {
		return flat
	}
	return alongTree
}

// chooseReduceScatter leaves a hierarchy to the tree, which alone keeps its order of operands.
func (t *Team) chooseReduceScatter(size int, r *sched.Reducer) algorithm {
	if !t.layered(r) && r.Chunkable() && (t.few(t.size) || t.worthSlicing(size, t.size)) {
		return flat
	}
	return alongTree
}

// layered reports whether a reduction follows the hierarchy, whose parts need not be in rank order.
func (t *Team) layered(r *sched.Reducer) bool { return t.levels != nil && r.Commutative() }

// forwards reports whether a gather, scatter or all-to-all of equal blocks passes them through other
// ranks, to save messages.
func (t *Team) forwards(blockSize int) bool {
	return !t.Inter() && !t.few((t.size+1)/2) && blockSize <= t.pool.messages.Settings.CollTiny
}

// skipsEmpty reports whether an all-to-all saves the messages of empty blocks. Among few ranks they
// are sent, so that a block which only one end takes to be empty cannot cause a hang.
func (t *Team) skipsEmpty() bool { return !t.Inter() && !t.few((t.size+1)/2) }

func (t *Team) chooseAllgather(total int) algorithm {
	switch {
	case t.levels == nil && t.few(t.size):
		return flat
	case t.worthSlicing(total, t.size):
		return sliced
	}
	return alongTree
}

// boardConfig suits a board to how its ranks run. Side by side, they want short chunks, to start
// early, and a long lap, so that a line has left the reader's cache before it is written again.
// Taking turns on a CPU, they want to do much in one turn, and to stay within the cache.
func (t *Team) boardConfig() board.Config {
	chunk := max(t.pool.messages.Settings.CollChunk, t.size*2*mem.CacheLine)
	chunk = 1 << (bits.Len(uint(chunk)) - 1)
	chunks := max(64>>bits.Len(uint(t.size-1)/board.RoomyRanks), board.LeastChunks)
	s := board.Config{Chunk: chunk, Area: chunks * chunk, Ahead: 1, Lap: 2048, MutualCopied: t.copied(true), Copied: t.copied(false)}
	if t.oversubscribed() {
		s.Chunk, s.Ahead, s.Lap = s.Area/board.LeastChunks, 4, board.LeastChunks
	}
	return s
}

// takes reports whether a board's chunks are large enough for a reduction.
func takes(b *board.Board, v *sched.Vector) bool {
	return v.Size <= b.Chunk || v.Chunkable() && v.Type.Size() <= b.Chunk
}

// slicesOnBoard reports whether each rank reduces only its slice. Between two ranks that moves no
// fewer bytes, and pays only if the operation is slow.
func (t *Team) slicesOnBoard(v *sched.Vector) bool {
	return !t.short(v.Size*t.size/boardReads) && (t.size > 2 || !v.Op.Predefined()) &&
		v.Chunkable() && v.Type.Size()*t.size <= t.board.Chunk
}

// scansOnBoard reports whether the last rank can afford to read every other's whole vector.
func (t *Team) scansOnBoard(size int) bool { return t.few(t.size) || t.short(size) }
