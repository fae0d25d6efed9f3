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
	saltNear
)

// mostFreed bounds the teams that are kept for use again, with their groups and levels.
const mostFreed = 64

// A Pool is what all teams of a rank share.
type Pool struct {
	messages  *p2p.Endpoint
	schedules sched.Pool
	boards    int          // that this rank has mapped
	compact   *group.Group // the largest that was found to lie within this rank's L3 cache
	freed     []*Team      // for NewTeam to use again
	kept      [1 << keptBits]keptPlan
}

// NewPool returns the collectives of the rank that owns the messages.
func NewPool(messages *p2p.Endpoint) *Pool {
	return &Pool{messages: messages, schedules: sched.Pool{Messages: messages}, compact: group.Empty}
}

// A Team is as much of a communicator as collectives need. Its ranks must make the same calls on it
// in the same order, and each from one thread at a time.
type Team struct {
	pool     *Pool
	channel  p2p.Channel
	size     int // of the channel's group, which in an inter team is the other side
	sequence sched.Sequence
	reducer  sched.Reducer // of the last reduction, which may be a freed team's

	local *Team // this side of an inter team

	shape
	board     *board.Board
	boardless int // blocking calls since a board was last tried for
}

// NewTeam returns the team of a channel that nothing else uses. It does not communicate.
func (e *Pool) NewTeam(ch p2p.Channel) *Team {
	var t *Team
	if last := len(e.freed) - 1; last >= 0 {
		t, e.freed[last], e.freed = e.freed[last], nil, e.freed[:last]
	} else {
		t = new(Team)
	}
	*t = Team{pool: e, channel: ch, size: ch.Peers.Size(), reducer: t.reducer}
	return t
}

// NewInterTeam returns the team of an intercommunicator, from a channel to the other side and one
// within this side. Their contexts must differ.
func (e *Pool) NewInterTeam(across, within p2p.Channel) *Team {
	t := e.NewTeam(across)
	t.local = e.NewTeam(within)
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
	if side.near != nil {
		side.near.leaveBoard()
	}
	if e := t.pool; len(e.freed) < mostFreed {
		e.freed = door.Append(e.freed, t)
	}
}
