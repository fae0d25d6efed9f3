package binding

import (
	"gompi/capi/abi"
	"gompi/core/api"
	"gompi/core/comm"
	"gompi/core/errs"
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

func mpiCartGet(c *comm.Comm, dims, periods, coords integers) error {
	grid, err := api.GridFor(c, dims.len())
	if err != nil {
		return err
	}
	for d, periodic := range grid.Periodic[:min(len(grid.Dims), periods.len())] {
		flagOut(word(periods.at(d).addr), periodic)
	}
	return api.FirstError(dims.fill(grid.Dims), coords.fill(grid.Coords(c.Rank)))
}

func mpiCartCoords(c *comm.Comm, rank int, coords integers) error {
	grid, err := api.GridFor(c, coords.len())
	if err = api.FirstError(err, c.Group.CheckRank(rank)); err != nil {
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
	return c.Subgrid(keep.flags())
}
