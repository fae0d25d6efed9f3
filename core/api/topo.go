package api

import (
	"slices"

	"gompi/core/comm"
	"gompi/core/errs"
	"gompi/core/group"
	"gompi/core/info"
	"gompi/core/tolerance"
	"gompi/core/topo"
)

// CartCreate never reorders the ranks.
func CartCreate(c *comm.Comm, dims []int, periods []bool, _ bool) (*comm.Comm, error) {
	grid, err := topo.NewGrid(dims, periods, c.Size())
	if err != nil {
		return nil, err
	}
	return c.WithShape(grid)
}

func CartMap(c *comm.Comm, dims []int, periods []bool) (int, error) {
	grid, err := topo.NewGrid(dims, periods, c.Size())
	if err != nil {
		return group.Undefined, err
	}
	return RankIn(c, grid)
}

// RankIn returns the rank that the caller would have in a shape of c's first ranks.
func RankIn(c *comm.Comm, shape comm.Shape) (int, error) {
	if c.Rank >= shape.Size() {
		return group.Undefined, c.NeedIntra()
	}
	return c.Rank, c.NeedIntra()
}

func CartdimGet(c *comm.Comm) (int, error) {
	grid, err := c.Grid()
	if err != nil {
		return 0, err
	}
	return len(grid.Dims), nil
}

// GridFor returns the grid of c, for a call that has room for maxdims of its dimensions.
func GridFor(c *comm.Comm, maxdims int) (*topo.Grid, error) {
	grid, err := c.Grid()
	if err == nil && maxdims < len(grid.Dims) && !tolerance.FewDimensions.Tolerated() {
		return nil, errs.New(errs.Arg, "maxdims is %d, and the grid has %d dimensions", maxdims, len(grid.Dims))
	}
	return grid, err
}

// CartShift returns topo.None for a neighbor beyond the edge.
func CartShift(c *comm.Comm, direction, distance int) (source, dest int, err error) {
	grid, err := c.Grid()
	if err == nil && (direction < 0 || direction >= len(grid.Dims)) {
		err = errs.New(errs.Arg, "direction is %d, and the grid has %d dimensions", direction, len(grid.Dims))
	}
	if err != nil {
		return topo.None, topo.None, err
	}
	return grid.Step(c.Rank, direction, -distance), grid.Step(c.Rank, direction, distance), nil
}

func GraphdimsGet(c *comm.Comm) (nodes, edges int, err error) {
	graph, err := c.Graph()
	if err != nil {
		return 0, 0, err
	}
	return graph.Size(), len(graph.Edges), nil
}

// NeighborsOf returns the neighbors of a rank in the graph of c.
func NeighborsOf(c *comm.Comm, rank int) ([]int, error) {
	graph, err := c.Graph()
	if err = FirstError(err, c.Group.CheckRank(rank)); err != nil {
		return nil, err
	}
	return graph.Around(rank), nil
}

func GraphNeighborsCount(c *comm.Comm, rank int) (int, error) {
	around, err := NeighborsOf(c, rank)
	return len(around), err
}

// A DistGraph is the part of a distributed graph that one rank gives.
type DistGraph struct {
	Weighted bool
	Hints    *info.Info
	ProcNull int // the number by which the program's edges name the null process
}

// Adjacent is MPI_Dist_graph_create_adjacent, given the edges to and from this rank.
func (g DistGraph) Adjacent(c *comm.Comm, in, out []topo.Edge) (*comm.Comm, error) {
	mend := func(e *topo.Edge, farEnd *int) {
		if *farEnd == g.ProcNull && tolerance.NullNeighbor.Tolerated() {
			*farEnd, e.Open = topo.None, true
		}
	}
	for i := range in {
		mend(&in[i], &in[i].Source)
	}
	for i := range out {
		mend(&out[i], &out[i].Destination)
	}
	graph, err := c.WithOwnEdges(in, out, g.Weighted)
	return hinted(graph, g.Hints), err
}

// General is MPI_Dist_graph_create, given any of the graph's edges.
func (g DistGraph) General(c *comm.Comm, edges []topo.Edge) (*comm.Comm, error) {
	edges = slices.DeleteFunc(edges, func(e topo.Edge) bool { return e.Destination == g.ProcNull && tolerance.NullEdge.Tolerated() })
	graph, err := c.WithEdges(edges, g.Weighted)
	return hinted(graph, g.Hints), err
}

func DistGraphNeighborsCount(c *comm.Comm) (in, out int, hasWeights bool, err error) {
	graph, err := c.DistributedGraph()
	if err != nil {
		return 0, 0, false, err
	}
	return len(graph.Sources), len(graph.Destinations), graph.Weights.Given, nil
}
