package comm

import (
	"iter"

	"gompi/core/coll"
	"gompi/core/group"
	"gompi/core/p2p"
	"gompi/internal/door"
)

// An Engine knows the live communicators of one rank.
type Engine struct {
	P2P  *p2p.Engine
	Coll *coll.Engine
	// World and Self exist from the start, and cost no communication.
	World, Self *Comm
	// WorldModel is the origin of World and Self. Its buffer is the process's.
	WorldModel Origin

	live door.Map[p2p.Context, *Comm]
}

// An Origin is what communicators inherit from the session that they derive from, or from MPI_Init.
type Origin struct {
	// Buffer serves the buffered sends of communicators that have none of their own.
	Buffer p2p.SendBuffer
	// MemoryKinds is the value of the hint mpi_memory_alloc_kinds.
	MemoryKinds string
	// Session hears of the errors of groups. It is nil in the world model, and once finalized.
	Session any

	buffered map[*Comm]bool // its communicators that have a buffer of their own
}

// NewEngine returns the engine of a rank, with its two predefined communicators.
func NewEngine(messages *p2p.Engine, collectives *coll.Engine) *Engine {
	e := &Engine{P2P: messages, Coll: collectives}
	e.WorldModel.MemoryKinds = MemoryKinds(messages.Settings.MemoryAllocKinds)
	world := child(messages.WorldContext(), 0)
	e.World = e.add(&Comm{Name: "MPI_COMM_WORLD", Group: e.Job(), Origin: &e.WorldModel}, world)
	e.Self = e.add(&Comm{Name: "MPI_COMM_SELF", Group: e.Alone(), Origin: &e.WorldModel}, child(messages.FreshContext(), 0))
	return e
}

func (e *Engine) self() group.Proc { return e.P2P.Self().Proc }

// Job returns the group of all the ranks that were started with this one.
func (e *Engine) Job() *group.Group { return group.Range(0, e.P2P.JobSize(), 1) }

// Alone returns the group of this process.
func (e *Engine) Alone() *group.Group { return group.Range(e.self(), 1, 1) }

// Live yields the communicators that have not been freed, in no order.
func (e *Engine) Live() iter.Seq[*Comm] { return e.live.Values() }
