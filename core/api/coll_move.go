package api

// The collectives that move data without combining them.

import (
	"gompi/core/coll"
	"gompi/core/comm"
	"gompi/core/datatype"
	"gompi/core/errs"
	"gompi/core/request"
	"gompi/core/tolerance"
)

// The datatypes of the current w form. It is planned before any wait, so no other call gets between.
var sendTypes, recvTypes []*datatype.Type

func Barrier(f Form, c *comm.Comm) (*request.Request, error) {
	if f == Blocking {
		return nil, c.Team.Barrier()
	}
	return collective{c, f}.carryOut(c.Team.PlanBarrier())
}

func Bcast(f Form, buffer Buffer, root int, c *comm.Comm) (_ *request.Request, err error) {
	var b datatype.Buffer
	if root != coll.NoRoot {
		if b, err = buffer.Check(); err != nil {
			return nil, err
		}
	}
	switch {
	case root >= 0 && f.Skips(c, b.Size()):
		return skip(c)
	case f != Blocking:
		return collective{c, f}.carryOut(c.Team.PlanBcast(b, root))
	}
	if err = c.Team.Bcast(b, root); err != nil && errs.ClassOf(err) == errs.NotSame && tolerance.ShortBroadcast.Tolerated() {
		return nil, nil
	}
	return nil, err
}

// Gather is also MPI_Gatherv.
func Gather(f Form, send Buffer, recv *Blocks, root int, c *comm.Comm) (*request.Request, error) {
	var in coll.Blocks
	switch out, err := checkRooted(c, send, recv, &in, root); {
	case err != nil:
		return nil, err
	case skipsRooted(f, c, out, &in, recv.Varying, root):
		return skip(c)
	case f == Blocking && recv.Varying:
		return nil, c.Team.Gatherv(out, &in, root)
	case f == Blocking:
		return nil, c.Team.Gather(out, &in, root)
	case recv.Varying:
		return collective{c, f}.carryOut(c.Team.PlanGatherv(out, &in, root))
	default:
		return collective{c, f}.carryOut(c.Team.PlanGather(out, &in, root))
	}
}

// Scatter is also MPI_Scatterv.
func Scatter(f Form, send *Blocks, recv Buffer, root int, c *comm.Comm) (*request.Request, error) {
	var out coll.Blocks
	switch in, err := checkRooted(c, recv, send, &out, root); {
	case err != nil:
		return nil, err
	case skipsRooted(f, c, in, &out, send.Varying, root):
		return skip(c)
	case send.Varying:
		return collective{c, f}.carryOut(c.Team.PlanScatterv(&out, in, root))
	case f == Blocking:
		return nil, c.Team.Scatter(&out, in, root)
	default:
		return collective{c, f}.carryOut(c.Team.PlanScatter(&out, in, root))
	}
}

// checkRooted checks whichever matter on this rank: its one block, and the root's many.
func checkRooted(c *comm.Comm, one Buffer, many *Blocks, into *coll.Blocks, root int) (datatype.Buffer, error) {
	if c.Team.IsRoot(root) {
		if err := many.Check(into, c.Team.Peers(), nil); err != nil {
			return datatype.Buffer{}, err
		}
	}
	if root == coll.Root || root == coll.NoRoot {
		return datatype.Buffer{}, nil
	}
	return one.checkOrInPlace()
}

// Allgather is also MPI_Allgatherv.
func Allgather(f Form, send Buffer, recv *Blocks, c *comm.Comm) (*request.Request, error) {
	var in coll.Blocks
	out, err := send.checkOrInPlace()
	switch err = FirstError(err, recv.Check(&in, c.Team.Peers(), nil)); {
	case err != nil:
		return nil, err
	case skipsAll(f, c, &in):
		return skip(c)
	case f == Blocking:
		return nil, c.Team.Allgather(out, &in)
	}
	return collective{c, f}.carryOut(c.Team.PlanAllgather(out, &in))
}

// Alltoall is also MPI_Alltoallv and MPI_Alltoallw.
func Alltoall(f Form, send, recv *Blocks, c *comm.Comm) (*request.Request, error) {
	var out, in coll.Blocks
	n := c.Team.Peers()
	if err := FirstError(send.Check(&out, n, &sendTypes), recv.Check(&in, n, &recvTypes)); err != nil {
		return nil, err
	}
	if out.Addr == in.Addr && !c.Inter() && sameBlocks(&out, &in, n) && tolerance.AliasedBuffers.Tolerated() {
		out = coll.Blocks{Addr: coll.InPlace}
	}
	switch {
	case !recv.Varying && skipsAll(f, c, &in):
		return skip(c)
	case f == Blocking:
		return nil, c.Team.Alltoall(&out, &in)
	}
	return collective{c, f}.carryOut(c.Team.PlanAlltoall(&out, &in))
}

// sameBlocks reports whether two buffers have the same n blocks, with some data in them.
func sameBlocks(a, b *coll.Blocks, n int) (same bool) {
	for i := 0; i < n && a.Addr != coll.InPlace; i++ {
		if a.Block(i) != b.Block(i) {
			return false
		}
		same = same || a.Block(i).Size() > 0
	}
	return same
}

// NeighborAllgather is also MPI_Neighbor_allgatherv.
func NeighborAllgather(f Form, send Buffer, recv *Blocks, c *comm.Comm) (*request.Request, error) {
	if c.Topology == nil {
		return nil, errNoNeighbors()
	}
	var in coll.Blocks
	n := &c.Topology.Neighbors
	if len(n.Destinations) == 0 {
		send.Count = min(send.Count, 0)
	}
	out, err := send.Check()
	if err = FirstError(err, recv.Check(&in, len(n.Sources), nil)); err != nil {
		return nil, err
	}
	return collective{c, f}.carryOut(c.Team.PlanNeighborAllgather(n, out, &in))
}

// NeighborAlltoall is also MPI_Neighbor_alltoallv and MPI_Neighbor_alltoallw.
func NeighborAlltoall(f Form, send, recv *Blocks, c *comm.Comm) (*request.Request, error) {
	if c.Topology == nil {
		return nil, errNoNeighbors()
	}
	var out, in coll.Blocks
	n := &c.Topology.Neighbors
	err := send.Check(&out, len(n.Destinations), &sendTypes)
	if err = FirstError(err, recv.Check(&in, len(n.Sources), &recvTypes)); err != nil {
		return nil, err
	}
	return collective{c, f}.carryOut(c.Team.PlanNeighborAlltoall(n, &out, &in))
}

func errNoNeighbors() error {
	return errs.New(errs.Topology, "the communicator has no topology; make one with MPI_Cart_create or MPI_Dist_graph_create")
}
