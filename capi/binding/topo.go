package binding

import (
	"gompi/capi/abi"
	"gompi/core/comm"
	"gompi/core/errs"
	"gompi/core/tolerance"
	"gompi/core/topo"
)

var topologies = enum[topo.Kind]{"kind of topology", errs.Arg, []choice[topo.Kind]{
	{abi.Cart, topo.Cartesian},
	{abi.Graph, topo.WholeGraph},
	{abi.DistGraph, topo.DistributedGraph},
}}

func mpiTopoTest(c *comm.Comm) topo.Kind { return c.Topology.Kind() }

func mpiDimsCreate(nodes int, dims integers) error {
	sizes := dims.values()
	if err := topo.FillDims(nodes, sizes); err != nil {
		return err
	}
	return dims.fill(sizes)
}

func flagsOf(array integers) []bool {
	flags := make([]bool, array.len())
	for i := range flags {
		flags[i] = array.at(i).get() != 0
	}
	return flags
}

// placeIn returns the rank that the caller would have in a shape of c's first ranks.
func placeIn(c *comm.Comm, shape comm.Shape) (int, error) {
	if c.Rank >= shape.Size() {
		return undefined, c.NeedIntra()
	}
	return c.Rank, c.NeedIntra()
}

func mpiCartCreate(c *comm.Comm, dims, periods integers, _ bool) (*comm.Comm, error) {
	grid, err := topo.NewGrid(dims.values(), flagsOf(periods), c.Size())
	if err != nil {
		return nil, err
	}
	return c.WithShape(grid)
}

func mpiCartMap(c *comm.Comm, dims, periods integers) (int, error) {
	grid, err := topo.NewGrid(dims.values(), flagsOf(periods), c.Size())
	if err != nil {
		return undefined, err
	}
	return placeIn(c, grid)
}

func mpiCartdimGet(c *comm.Comm) (int, error) {
	grid, err := c.Grid()
	if err != nil {
		return 0, err
	}
	return len(grid.Dims), nil
}

// gridFor returns the grid of c, if its dimensions fit an array of the program's.
func gridFor(c *comm.Comm, array integers) (*topo.Grid, error) {
	grid, err := c.Grid()
	if err == nil && array.len() < len(grid.Dims) && !tolerance.FewDimensions.Tolerated() {
		return nil, errs.New(errs.Arg, "maxdims is %d, and the grid has %d dimensions", array.len(), len(grid.Dims))
	}
	return grid, err
}

func mpiCartGet(c *comm.Comm, dims, periods, coords integers) error {
	grid, err := gridFor(c, dims)
	if err != nil {
		return err
	}
	for d, periodic := range grid.Periodic[:min(len(grid.Dims), periods.len())] {
		flagOut(word(periods.at(d).addr), periodic)
	}
	return firstError(dims.fill(grid.Dims), coords.fill(grid.Coords(c.Rank)))
}

func mpiCartCoords(c *comm.Comm, rank int, coords integers) error {
	grid, err := gridFor(c, coords)
	if err = firstError(err, c.Group.CheckRank(rank)); err != nil {
		return err
	}
	return coords.fill(grid.Coords(rank))
}

// perDimension returns the grid of c, and an array that has an entry for each of its dimensions.
func perDimension(c *comm.Comm, array unsized) (*topo.Grid, integers, error) {
	grid, err := c.Grid()
	if err != nil {
		return nil, integers{}, err
	}
	entries, err := array.integers(len(grid.Dims))
	return grid, entries, err
}

func mpiCartRank(c *comm.Comm, array unsized) (int, error) {
	grid, coords, err := perDimension(c, array)
	if err != nil {
		return 0, err
	}
	return grid.Rank(coords.values())
}

func mpiCartSub(c *comm.Comm, array unsized) (*comm.Comm, error) {
	_, keep, err := perDimension(c, array)
	if err != nil {
		return nil, err
	}
	return c.Subgrid(flagsOf(keep))
}

func mpiCartShift(c *comm.Comm, direction, distance int) (source, dest int, err error) {
	grid, err := c.Grid()
	if err == nil && (direction < 0 || direction >= len(grid.Dims)) {
		err = errs.New(errs.Arg, "direction is %d, and the grid has %d dimensions", direction, len(grid.Dims))
	}
	if err != nil {
		return topo.None, topo.None, err
	}
	return grid.Step(c.Rank, direction, -distance), grid.Step(c.Rank, direction, distance), nil
}
