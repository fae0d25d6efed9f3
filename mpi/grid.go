package mpi

import (
	"slices"

	"gompi/core/api"
	"gompi/core/call"
	"gompi/core/comm"
	"gompi/core/errs"
	"gompi/core/topo"
)

// A Grid is a communicator whose ranks are the points of a Cartesian grid, numbered in row-major order.
type Grid struct {
	*Comm
	shape *topo.Grid
}

var (
	fnGrid   = describe("Comm.Grid", "MPI_Cart_create")
	fnSub    = describe("Grid.Sub", "MPI_Cart_sub")
	fnShift  = describe("Grid.Shift", "MPI_Cart_shift")
	fnRankAt = describe("Grid.RankAt", "MPI_Cart_rank")

	fnNeighborAllgather   = describe("NeighborAllgather", "MPI_Neighbor_allgather")
	fnNeighborAllgatherv  = describe("NeighborAllgather", "MPI_Neighbor_allgatherv")
	fnIneighborAllgather  = describe("IneighborAllgather", "MPI_Ineighbor_allgather")
	fnIneighborAllgatherv = describe("IneighborAllgather", "MPI_Ineighbor_allgatherv")
	fnNeighborAlltoall    = describe("NeighborAlltoall", "MPI_Neighbor_alltoall")
	fnNeighborAlltoallv   = describe("NeighborAlltoall", "MPI_Neighbor_alltoallv")
	fnIneighborAlltoall   = describe("IneighborAlltoall", "MPI_Ineighbor_alltoall")
	fnIneighborAlltoallv  = describe("IneighborAlltoall", "MPI_Ineighbor_alltoallv")
)

// Grid arranges the ranks in a grid with dims[d] points along dimension d, which wraps round if
// periodic[d] is true; with nil, none does. It is collective. Any dimensions of 0 are chosen so that the
// grid has all the ranks and is as square as it can be. Ranks that a grid has no room for get nil.
func (c *Comm) Grid(dims []int, periodic []bool) (*Grid, error) {
	dims, periodic = slices.Clone(dims), slices.Clone(periodic)
	if periodic == nil {
		periodic = make([]bool, len(dims))
	}
	return c.deriveGrid(fnGrid, func(c *comm.Comm) (*comm.Comm, error) {
		if len(periodic) != len(dims) {
			return nil, errs.New(errs.Dims, "periodic has %d entries for %d dimensions", len(periodic), len(dims))
		}
		if slices.Contains(dims, 0) {
			if err := topo.FillDims(c.Size(), dims); err != nil {
				return nil, err
			}
		}
		return api.CartCreate(c, dims, periodic, false)
	})
}

// Sub returns the grid of the ranks that differ from this one only along the dimensions to keep, such as
// its row. It is collective.
func (g *Grid) Sub(keep ...bool) (*Grid, error) {
	return g.deriveGrid(fnSub, func(c *comm.Comm) (*comm.Comm, error) {
		if err := g.perDimension("keep", len(keep)); err != nil {
			return nil, err
		}
		return c.Subgrid(keep)
	})
}

func (c *Comm) deriveGrid(fn *call.Function, construct func(*comm.Comm) (*comm.Comm, error)) (*Grid, error) {
	derived, err := c.derive(fn, construct)
	if derived == nil {
		return nil, err
	}
	shape, err := derived.state.Grid()
	return &Grid{derived, shape}, err
}

func (g *Grid) perDimension(name string, entries int) error {
	if entries != len(g.shape.Dims) {
		return errs.New(errs.Dims, "%s has %d entries for %d dimensions", name, entries, len(g.shape.Dims))
	}
	return nil
}

// Dims returns the number of ranks along each dimension.
func (g *Grid) Dims() []int { return slices.Clone(g.shape.Dims) }

// Coords returns the place of a rank in the grid, or nil if there is no such rank.
func (g *Grid) Coords(rank int) []int {
	if api.CheckRank(rank, g.size) != nil {
		return nil
	}
	return g.shape.Coords(rank)
}

// RankAt returns the rank at a place in the grid. Coordinates wrap round along periodic dimensions.
func (g *Grid) RankAt(coords ...int) (rank int, err error) {
	err = g.begin(fnRankAt).fail(g.perDimension("coords", len(coords))).call(func(*operation) (err error) {
		rank, err = g.shape.Rank(coords)
		return err
	})
	return rank, err
}

// Shift returns the ranks at a distance before and after this one along a dimension. Beyond an edge
// that does not wrap round, the rank is [ProcNull].
func (g *Grid) Shift(dim, distance int) (before, after int, err error) {
	before, after = topo.None, topo.None
	err = g.begin(fnShift).call(func(o *operation) (err error) {
		before, after, err = api.CartShift(o.comm, dim, distance)
		return err
	})
	return orProcNull(before), orProcNull(after), err
}

func orProcNull(rank int) int {
	if rank == topo.None {
		return ProcNull
	}
	return rank
}

// NeighborAllgather sends send to each neighbor, and fills recv with a block from each. The neighbors
// are those before and after the rank along each dimension in turn, and the block of one that is beyond
// an edge stays as it is. Block i has counts[i] elements, or as many as send if there are no counts.
func NeighborAllgather[T any](g *Grid, send, recv []T, counts ...int) error {
	return aroundGrid(g, either(counts, fnNeighborAllgather, fnNeighborAllgatherv), send, recv, counts).call(neighborAllgather)
}

// IneighborAllgather starts a [NeighborAllgather].
func IneighborAllgather[T any](g *Grid, send, recv []T, counts ...int) Request {
	return aroundGrid(g, either(counts, fnIneighborAllgather, fnIneighborAllgatherv), send, recv, counts).start(neighborAllgather)
}

// NeighborAlltoall is [NeighborAllgather] in which send has a block for each neighbor, and is cut as recv is.
func NeighborAlltoall[T any](g *Grid, send, recv []T, counts ...int) error {
	return aroundGrid(g, either(counts, fnNeighborAlltoall, fnNeighborAlltoallv), send, recv, counts).call(neighborAlltoall)
}

// IneighborAlltoall starts a [NeighborAlltoall].
func IneighborAlltoall[T any](g *Grid, send, recv []T, counts ...int) Request {
	return aroundGrid(g, either(counts, fnIneighborAlltoall, fnIneighborAlltoallv), send, recv, counts).start(neighborAlltoall)
}

// aroundGrid begins a neighborhood collective, and cuts its buffers.
func aroundGrid[T any](g *Grid, fn *call.Function, send, recv []T, counts []int) *operation {
	if g == nil {
		return between(nil, fn, send, recv)
	}
	o, n := between(g.Comm, fn, send, recv).apart(), 2*len(g.shape.Dims)
	switch {
	case fn.Kind == call.NeighborAllgather && len(counts) == 0:
		return o.equal(recvSide, n, len(send))
	case fn.Kind == call.NeighborAllgather:
		return o.varying(recvSide, n, counts)
	case len(counts) == 0:
		return o.evenly(n)
	}
	return o.varying(sendSide, n, counts).varying(recvSide, n, counts)
}

func neighborAllgather(o *operation) (err error) {
	o.request, err = api.NeighborAllgather(o.form(), o.send.unchecked(), new(o.blocks(recvSide)), o.comm)
	return err
}

func neighborAlltoall(o *operation) (err error) {
	o.request, err = api.NeighborAlltoall(o.form(), new(o.blocks(sendSide)), new(o.blocks(recvSide)), o.comm)
	return err
}
