package coll

import (
	"gompi/core/coll/board"
	"gompi/core/datatype"
	"gompi/core/group"
	"gompi/core/p2p"
	"gompi/core/request"
	"gompi/core/sched"
	"gompi/internal/door"
	"gompi/internal/mem"
)

// Blocks is a buffer with a block for each peer, and Ints an array of its counts or displacements.
type (
	Blocks = sched.Blocks
	Ints   = sched.Ints
)

// Narrow returns a view of C ints.
func Narrow(values []int32) Ints { return sched.Narrow(values) }

// Wide returns a view of 64-bit integers.
func Wide(values []int) Ints { return sched.Wide(values) }

// Equal returns the blocks of which b is the first.
func Equal(b datatype.Buffer) *Blocks { return sched.EqualBlocks(b) }

// InPlace is the address that stands for MPI_IN_PLACE.
const InPlace mem.Addr = 1

// What the ranks of the root's side of an inter team pass as the root.
const (
	Root   = request.Root     // the root itself
	NoRoot = request.ProcNull // the others
)

// The salts of the contexts that this package derives.
const (
	saltWithin = 0xc011 + iota
	saltOnHost
)

// mostFreed bounds the freed teams that a pool keeps for reuse, since each holds on to its group and its levels.
const mostFreed = 64

// A Pool holds what all teams of one process share.
type Pool struct {
	messages  *p2p.Endpoint
	schedules sched.Pool
	boards    int     // how many this process has mapped
	freed     []*Team // for NewTeam to reuse
	// oneCache is the largest group that was found to lie within this process's L3 cache. A team within it need not
	// look at where its ranks run.
	oneCache *group.Group
	cached   [1 << cacheBits]cachedPlan
}

// NewPool returns the pool of the process that owns the endpoint.
func NewPool(messages *p2p.Endpoint) *Pool {
	return &Pool{messages: messages, schedules: sched.Pool{Messages: messages}, oneCache: group.Empty}
}

// A Team is the part of a communicator that collectives need. Its ranks must make the same calls on it in the same
// order, and each from one thread at a time. The team of an intercommunicator is an inter team, which has two sides.
type Team struct {
	pool     *Pool
	channel  p2p.Channel
	size     int // of the channel's group, which in an inter team is the other side
	sequence sched.Sequence
	reducer  sched.Reducer // that of the last reduction, which the next one probably repeats

	local *Team // this side of an inter team

	placement
	board     *board.Board
	boardless int // the blocking calls since the team last asked for a board
}

// NewTeam returns the team of a channel that nothing else uses. It does not communicate.
func (p *Pool) NewTeam(ch p2p.Channel) *Team {
	var t *Team
	if last := len(p.freed) - 1; last >= 0 {
		t, p.freed[last], p.freed = p.freed[last], nil, p.freed[:last]
	} else {
		t = new(Team)
	}
	*t = Team{pool: p, channel: ch, size: ch.Peers.Size(), reducer: t.reducer}
	return t
}

// NewInterTeam returns the team of an intercommunicator, from a channel to the other side and one
// within this side. Their contexts must differ.
func (p *Pool) NewInterTeam(across, within p2p.Channel) *Team {
	t := p.NewTeam(across)
	t.local = p.NewTeam(within)
	return t
}

// Local returns this side of an inter team as a team of its own, and any other team itself.
func (t *Team) Local() *Team {
	if t.local != nil {
		return t.local
	}
	return t
}

// Rank returns this process's rank on its side.
func (t *Team) Rank() int { return t.channel.Rank }

// Size returns the number of ranks on this side.
func (t *Team) Size() int { return t.Local().size }

// Peers returns the number of ranks that this one exchanges blocks with: those of the other side of
// an inter team, or else all.
func (t *Team) Peers() int { return t.size }

// Inter reports whether the team has two sides.
func (t *Team) Inter() bool { return t.local != nil }

// IsRoot reports whether a rank that passes this root is the root.
func (t *Team) IsRoot(root int) bool { return root == Root || !t.Inter() && root == t.Rank() }

// Free gives up the team and its shared memory, without waiting for other ranks. Schedules that
// have been started or made persistent still run.
func (t *Team) Free() {
	side := t.Local()
	side.leaveBoard()
	if side.onHost != nil {
		side.onHost.leaveBoard()
	}
	if p := t.pool; len(p.freed) < mostFreed {
		p.freed = door.Append(p.freed, t)
	}
}
