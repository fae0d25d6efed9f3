package coll

import (
	"math/bits"

	"gompi/core/coll/board"
	"gompi/core/sched"
	"gompi/internal/mem"
	"gompi/internal/settings"
)

// A collective's own file decides between the board and messages. Within each, this file chooses the algorithm, from
// the GOMPI_COLL_* settings and these constants. All ranks of a team must come to the same choice, so it may
// depend only on what they all know.
const (
	// oversubscribedFactor multiplies the number of ranks that work together directly, when ranks outnumber CPUs. A
	// further round then costs every rank a context switch, which takes as long as many messages.
	oversubscribedFactor = 4
	// Between hosts a message costs as much as some tens of KiB of data, so it pays to forward larger blocks together.
	// These multiply GOMPI_COLL_TINY. An all-to-all gains less, since forwarding multiplies its data by (log n)/2.
	distantGatherFactor, distantAlltoallFactor = 128, 8
	// window is how many peers a rank exchanges blocks with at once, in an all-to-all.
	window = 64
	// mappedShorts is how many times longer than GOMPI_COLL_SHORT a vector must be to be worth mapping.
	mappedShorts = 4
	// boardShorts bounds what a rank reads from one group in a reduction on a board that is not sliced, as a
	// multiple of GOMPI_COLL_SHORT.
	boardShorts = 4
	// boardRetry is how many blocking calls pass before a team that was refused a board asks again.
	boardRetry = 4096
)

// An algorithm is a way to carry out a collective by messages. A collective's file says which it has.
type algorithm uint8

const (
	flat         algorithm = iota // one round, with a message for every peer
	alongTree                     // log n rounds of whole vectors
	sliced                        // each member handles a slice of the vector, with a message for every peer
	slicedByTree                  // the same, in log n rounds
)

func (t *Team) settings() *settings.Settings { return t.pool.messages.Settings }

func (t *Team) oversubscribed() bool {
	return t.oneJob && !t.distant && t.pool.messages.Oversubscribed()
}

// few reports whether a message to each of n ranks costs less than rounds of forwarding.
func (t *Team) few(n int) bool {
	limit := t.settings().CollFlatRanks
	return n <= limit || n <= limit*oversubscribedFactor && t.oversubscribed()
}

// many reports whether the team has more than twice as many ranks as count as few.
func (t *Team) many() bool { return !t.Inter() && !t.few((t.size+1)/2) }

func (t *Team) short(size int) bool { return size <= t.settings().CollShort }

// long reports whether it pays to cut a vector into n slices.
func (t *Team) long(size, n int) bool { return !t.short(size) && size/n >= t.settings().CollMinSlice }

// maxSlice bounds the scratch memory of a sliced reduction, which makes as many passes as it needs.
func (t *Team) maxSlice() int { return t.settings().CollMaxSlice }

// layered reports whether a reduction follows the hierarchy, whose parts need not be in the order of the ranks.
func (t *Team) layered(r *sched.Reducer) bool { return t.levels != nil && r.Commutative() }

// chooseBcast ignores the size within a host, so that ranks which disagree on it get an error and not a hang.
func (t *Team) chooseBcast(g *subgroup, size int) algorithm {
	switch {
	case !g.distant && t.few(g.size):
		return flat
	case g.distant && g.size > 3 && size > t.maxSlice():
		return slicedByTree
	}
	return alongTree
}

// chooseReduction serves reduce and allreduce. Two members combine a vector as it arrives, which slices improve
// on only by needing less memory.
func (t *Team) chooseReduction(g *subgroup, size int, r *sched.Reducer) algorithm {
	switch few := t.few(g.size) || g.size <= 3; {
	case t.short(size) && t.few(g.size):
		return flat
	case t.short(size) || !r.Chunkable():
		return alongTree
	case !few:
		return slicedByTree
	case t.long(size, g.size) && (g.size > 2 || size > t.maxSlice()):
		return sliced
	}
	return alongTree
}

func (t *Team) chooseScan(size int) algorithm {
	if t.size <= 2 || t.few(t.size) && t.short(size) {
		return flat
	}
	return alongTree
}

// chooseReduceScatter leaves a hierarchy to the tree, since the flat algorithm would bracket its operands differently.
func (t *Team) chooseReduceScatter(size int, r *sched.Reducer) algorithm {
	if !t.layered(r) && r.Chunkable() && (t.few(t.size) || t.long(size, t.size) && !t.gathersByTree(size/t.size)) {
		return flat
	}
	return alongTree
}

func (t *Team) chooseAllgather(total int) algorithm {
	switch {
	case t.levels == nil && t.few(t.size):
		return flat
	case t.long(total, t.size) || t.levels == nil && !t.oversubscribed():
		return slicedByTree
	}
	return alongTree
}

// tiny reports whether blocks are better forwarded together through other ranks than sent one by one.
func (t *Team) tiny(blockSize, distantFactor int) bool {
	limit := t.settings().CollTiny
	return t.many() && (blockSize <= limit || t.distant && blockSize <= limit*distantFactor)
}

// gathersByTree serves gather and scatter.
func (t *Team) gathersByTree(blockSize int) bool { return t.tiny(blockSize, distantGatherFactor) }

// sendsCounts reports whether the root of a gatherv or scatterv first tells the others its counts, without which
// they cannot forward blocks.
func (t *Team) sendsCounts() bool { return t.distant && t.many() }

func (t *Team) alltoallsByBruck(blockSize int) bool { return t.tiny(blockSize, distantAlltoallFactor) }

// skipsEmpty reports whether an all-to-all saves the messages of empty blocks. Among few ranks they are sent, so that
// a block which only one end takes to be empty cannot cause a hang.
func (t *Team) skipsEmpty() bool { return t.many() }

// worthMapping reports whether a reduction is long enough to pay for asking where the ranks' buffers are.
func (t *Team) worthMapping(v *sched.Vector) bool {
	return v.Size > mappedShorts*t.settings().CollShort && v.Op.Predefined()
}

// plansMapped reports whether a schedule tries the mapped reduction, which knows nothing of a hierarchy.
func (t *Team) plansMapped(v *sched.Vector) bool {
	return t.worthMapping(v) && t.sharesMemory() && t.levels == nil && t.size <= board.MaxMapped
}

// prefersMapped is this rank's vote on a mapped reduction. In place, a rank writes its results to lines that it has
// just read. Otherwise each line crosses between the cores twice, which two ranks can avoid by copying.
func (t *Team) prefersMapped(v *sched.Vector) bool {
	return t.size > 2 || v.Send.Addr == v.Recv.Addr || v.Size > t.copied(true)
}

// copied returns how many bytes are better copied through a board than mapped. Mapping makes the writer wait for its
// readers. In a mutual call it has to wait for them anyway, so that costs little unless ranks share CPUs.
func (t *Team) copied(mutual bool) int {
	if mutual && !t.oversubscribed() {
		return t.pool.messages.ExchangeLimit()
	}
	return t.settings().EagerLimit
}

// boardConfig suits a board to how its ranks run. Ranks with a CPU each want short chunks, so that readers start
// early, and a long lap, so that a line has left its readers' caches before it is written again. Ranks that take
// turns on a CPU want to do much in one turn, and to stay within the cache.
func (t *Team) boardConfig() board.Config {
	s, floor := t.settings(), func(n int) int { return 1 << (bits.Len(uint(n)) - 1) }
	chunk := floor(max(s.CollChunk, t.size*4*mem.CacheLine-1)) // at least two lines for each rank
	c := board.Config{FanIn: s.CollFanIn, Chunk: floor(s.CollChunk), Ahead: 1, Lap: 2048, MutualCopied: t.copied(true), Copied: t.copied(false)}
	if t.oversubscribed() {
		// Many such ranks get smaller areas, since they are more than the machine was built for.
		c.Area = chunk * max(64>>bits.Len(uint(t.size-1)/board.ExchangeRanks), board.PassesPerArea)
		c.Pass = c.Area / board.PassesPerArea
		c.FanIn, c.Chunk, c.Ahead, c.Lap = c.FanIn*oversubscribedFactor, c.Pass, 4, board.PassesPerArea
		return c
	}
	c.Area = max(64*c.Chunk, board.PassesPerArea*chunk)
	c.Pass = min(max(chunk, floor(t.size*s.CollMinSlice)), c.Area/board.PassesPerArea)
	return c
}

// slicesOnBoard reports whether each rank reduces only its slice of a vector. Between two ranks that moves no fewer
// bytes, and pays only if the operation is slow.
func (t *Team) slicesOnBoard(v *sched.Vector) bool {
	return !t.short(v.Size*t.board.GroupSize()/boardShorts) && (t.size > 2 || !v.Op.Predefined()) && t.board.CanSlice(v)
}

// relaysOnBoard reports whether an all-to-all passes its blocks through other ranks.
func (t *Team) relaysOnBoard(send, recv *Blocks) bool {
	if t.board.OneGroup() {
		return false
	}
	size := recv.Bytes(0, 1)
	return size == send.Bytes(0, 1) && size <= mem.CacheLine && t.tiny(size, 1)
}
