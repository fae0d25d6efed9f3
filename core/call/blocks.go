package call

import (
	"gompi/core/datatype"
	"gompi/core/op"
	"gompi/core/request"
)

// Shape returns how many blocks each of the call's buffers has on this rank. A binding asks once it has
// set Comm, Root and Op, and does not read a buffer that has none, since its arguments may be anything.
func (c *Record) Shape() (send, recv int) {
	if !c.Collective() {
		return oneIf(c.Op != op.NoOp), 1
	}
	n := c.Comm.Peers.Size()
	root, member := oneIf(c.Rooted && c.Comm.Team.IsRoot(c.Root)), oneIf(c.Root >= 0)
	switch c.Kind {
	case Bcast:
		return root, member &^ root
	case Gather:
		return member, n * root
	case Scatter:
		return n * root, member
	case Reduce:
		return member, root
	case Allgather:
		return 1, n
	case Alltoall:
		return n, n
	case NeighborAllgather:
		return min(c.Sends(), 1), c.Receives()
	case NeighborAlltoall:
		return c.Sends(), c.Receives()
	case ReduceScatter:
		return c.Comm.Size(), 1
	default:
		return 1, 1
	}
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// A Block is data that a collective sends to one rank or receives from it, as the standard defines
// the call and whichever way its algorithm routes it. The rank is request.ProcNull for a missing
// neighbor, and for a rank's own block when that stays in place.
type Block struct {
	Rank   int
	Buffer datatype.Buffer
}

// Sends returns the number of blocks that a collective sends. A reduction has none.
func (c *Record) Sends() int {
	switch {
	case c.Kind == Gather || c.Kind == Scatter:
		return c.Send.N
	case c.Kind == Allgather || c.Kind == Alltoall || c.Kind == Bcast && c.Send.N > 0:
		return c.Comm.Peers.Size()
	case c.AmongNeighbors():
		return len(c.Comm.Topology.Destinations)
	}
	return 0
}

// Sent returns one of the blocks that Sends counts.
func (c *Record) Sent(i int) Block {
	switch {
	case c.AmongNeighbors():
		return Block{c.Comm.Topology.Destinations[i], c.Send.Block(min(i, c.Send.N-1))}
	case c.Kind == Gather:
		return c.block(c.Root, &c.Send, 0)
	case c.Send.InPlace && c.Kind == Allgather:
		return c.block(i, &c.Recv, c.Comm.Rank)
	case c.Send.InPlace:
		return c.block(i, &c.Recv, i)
	}
	return c.block(i, &c.Send, min(i, c.Send.N-1))
}

// Receives returns the number of blocks that a collective receives. A reduction has none.
func (c *Record) Receives() int {
	if c.AmongNeighbors() {
		return len(c.Comm.Topology.Sources)
	}
	return c.Recv.N * oneIf(c.Collective() && !c.Reduces())
}

// Received returns one of the blocks that Receives counts.
func (c *Record) Received(i int) Block {
	switch {
	case c.AmongNeighbors():
		return Block{c.Comm.Topology.Sources[i], c.Recv.Block(i)}
	case c.Rooted && c.Kind != Gather:
		return c.block(c.Root, &c.Recv, 0)
	}
	return c.block(i, &c.Recv, i)
}

// AmongNeighbors reports whether the call is a neighborhood collective.
func (c *Record) AmongNeighbors() bool {
	return (c.Kind == NeighborAllgather || c.Kind == NeighborAlltoall) && c.Comm.Topology != nil
}

func (c *Record) block(rank int, b *Buffers, i int) Block {
	if rank == c.Comm.Rank && !c.Comm.Inter() && (c.Send.InPlace || c.Recv.InPlace || c.Kind == Bcast) {
		rank = request.ProcNull
	}
	return Block{rank, b.Block(i)}
}

// Size returns the bytes of all the blocks.
func (b *Buffers) Size() (bytes int) {
	for i := range b.N {
		bytes += b.Block(i).Size()
	}
	return bytes
}

// InPlaceAllowed reports false if a buffer is MPI_IN_PLACE where the call does not take that.
func (c *Record) InPlaceAllowed() bool {
	send := c.Kind == Allgather || c.Kind == Alltoall || c.Kind == Gather && c.Recv.N > 0
	recv := c.Kind == Scatter && c.Send.N > 0
	return !c.Send.InPlace && !c.Recv.InPlace || (send && !c.Recv.InPlace || recv) && !c.Comm.Inter()
}
