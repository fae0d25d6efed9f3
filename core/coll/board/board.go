package board

import (
	"slices"

	"gompi/core/coll/tree"
	"gompi/core/fault"
	"gompi/core/p2p"
	"gompi/core/sched"
	"gompi/internal/mem"
	"gompi/shmem"
)

// A Board is one rank's view of the shared memory of a team.
type Board struct {
	Config
	call  // the state of the current call
	space // what this rank's slot holds

	me        int
	slots     []*slot
	wakeWords []*shmem.WakeWord // by rank
	exchange  exchange

	// machine follows the hardware. ordered keeps the ranks in order, as scans and operations that do not
	// commute require. They are the same if the team lies within one cache.
	machine, ordered *view
	// previous is the path of the next lower rank in the ordered tree, for an exclusive scan.
	previous []tree.Step
	// cpuSharers is the ranks that take turns on this one's CPU; see spinInLockstep.
	cpuSharers []int

	messages *p2p.Endpoint
	guard    *fault.Guard
	block    shmem.Block
	writer   shmem.Writer

	// These are scratch space for one call, with an entry for each rank.
	operands  []mem.Addr
	totals    []int
	locations []Locations
}

// A Config holds the sizes of a board, which must be the same on all its ranks.
type Config struct {
	FanIn int // the most children that a group of the tree has
	// Chunk is how many bytes of one buffer move at a time. Pass is the same for data that is divided among
	// all ranks, and is no less than Chunk, nor than two cache lines for each rank.
	Chunk, Pass int
	Area        int // the size of a slot's area: a power of two, and at least PassesPerArea times Pass
	Ahead       int // how many chunks a rank posts beyond the one that it is reading
	Lap         int // a call cycles through up to this many times its own size of the area
	// A rank that has more than Copied bytes to post says where they are instead, if the readers can map them.
	// MutualCopied replaces it in a call in which every rank both posts and reads.
	Copied, MutualCopied int
}

const (
	// MaxRanks is the most ranks that share a board. A bit for each fills one cache line.
	MaxRanks = 8 * mem.CacheLine
	// PassesPerArea rules out a deadlock over space. An algorithm posts at most two passes' worth in a step,
	// which the others read in their next step, so the area must hold four. The rest covers the waste when
	// the area wraps round, and lets ranks drift apart.
	PassesPerArea = 8
)

// A view is a tree as one rank uses it.
type view struct {
	*tree.Tree
	path []tree.Step // this rank's groups, by level
	top  int         // the highest level

	// These are the most bytes of a buffer that an algorithm handles at a time. They shrink as the tree gets
	// deeper or more uneven, so that no rank posts more in a step than PassesPerArea allows.
	chunk int // of a vector in reduce_tree.go and scan.go
	pass  int // of a vector in reduce_sliced.go
	piece int // of each rank's block in allgather.go
}

func (c *Config) newView(t *tree.Tree, me int) *view {
	n, top := len(t.Levels[0]), t.Top()
	// At each level a rank posts one slice of a pass, which is widest in the smallest group. These are the
	// sums of those slices, in n-ths of a pass.
	belowTop := 0
	for _, level := range t.Levels[1:top] {
		smallest := len(slices.MinFunc(level, func(a, b tree.Group) int { return len(a.Ranks) - len(b.Ranks) }).Ranks)
		belowTop += (n + smallest - 1) / smallest
	}
	upAndDown := n + 2*belowTop + 1
	return &view{
		Tree: t, path: t.Path(me), top: top,
		chunk: c.Chunk / top &^ (mem.CacheLine - 1),
		pass:  min(c.Pass, 2*c.Pass*n/upAndDown) &^ (mem.CacheLine - 1),
		piece: max(min(c.Chunk, c.Pass/(belowTop+1))&^(mem.CacheLine-1), 8),
	}
}

// viewFor returns the tree along which an operation combines.
func (b *Board) viewFor(r *sched.Reducer) *view {
	if b.machine == b.ordered || r.Commutative() {
		return b.machine
	}
	return b.ordered
}

// OneGroup reports whether the tree is a single group, in which every rank reads every other directly.
func (b *Board) OneGroup() bool { return b.machine.top == 1 }

// GroupSize returns the largest number of vectors that one rank combines at once in a reduction along the tree.
func (b *Board) GroupSize() int { return min(len(b.slots), b.FanIn) }
