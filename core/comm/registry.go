package comm

import (
	"iter"

	"gompi/core/coll"
	"gompi/core/group"
	"gompi/core/p2p"
	"gompi/internal/door"
)

// A Registry knows the live communicators of one rank.
type Registry struct {
	// ShareNetwork, if set, has all of c open the network if its leader has met other jobs there.
	ShareNetwork func(c *Comm, leader int) error

	P2P  *p2p.Endpoint
	Coll *coll.Pool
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

// NewRegistry returns the registry of a rank, with its two predefined communicators.
func NewRegistry(messages *p2p.Endpoint, collectives *coll.Pool) *Registry {
	r := &Registry{P2P: messages, Coll: collectives}
	r.WorldModel.MemoryKinds = MemoryKinds(messages.Settings.MemoryAllocKinds)
	messages.Faults.Observe(r.relayRevocations)
	world := child(messages.WorldContext(), 0)
	r.World = r.add(&Comm{Name: "MPI_COMM_WORLD", Group: r.Job(), Origin: &r.WorldModel}, world)
	r.Self = r.add(&Comm{Name: "MPI_COMM_SELF", Group: r.Alone(), Origin: &r.WorldModel}, child(messages.FreshContext(), 0))
	return r
}

func (r *Registry) self() group.Proc { return r.P2P.Self().Proc }

// Job returns the group of all the ranks that were started with this one.
func (r *Registry) Job() *group.Group { return group.Range(0, r.P2P.JobSize(), 1) }

// Alone returns the group of this process.
func (r *Registry) Alone() *group.Group { return group.Range(r.self(), 1, 1) }

// Live yields the communicators that have not been freed, in no order.
func (r *Registry) Live() iter.Seq[*Comm] { return r.live.Values() }
