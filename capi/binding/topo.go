package binding

import (
	"gompi/capi/abi"
	"gompi/core/api"
	"gompi/core/comm"
	"gompi/core/errs"
	"gompi/core/info"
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

func graphOf(c *comm.Comm, index integers, edges unsized) (*topo.Graph, error) {
	totals := index.values()
	n, err := topo.CountEdges(totals, c.Size())
	if err != nil {
		return nil, err
	}
	list, err := edges.integers(n)
	if err != nil {
		return nil, err
	}
	return topo.NewGraph(totals, list.values())
}

func mpiGraphCreate(c *comm.Comm, index integers, edges unsized, _ bool) (*comm.Comm, error) {
	graph, err := graphOf(c, index, edges)
	if err != nil {
		return nil, err
	}
	return c.WithShape(graph)
}

func mpiGraphMap(c *comm.Comm, index integers, edges unsized) (int, error) {
	graph, err := graphOf(c, index, edges)
	if err != nil {
		return undefined, err
	}
	return api.RankIn(c, graph)
}

func mpiGraphGet(c *comm.Comm, index, edges integers) error {
	graph, err := c.Graph()
	if err != nil {
		return err
	}
	return api.FirstError(index.fill(graph.Index), edges.fill(graph.Edges))
}

func mpiGraphNeighbors(c *comm.Comm, rank int, into integers) error {
	around, err := api.NeighborsOf(c, rank)
	return api.FirstError(err, into.fill(around))
}

func weighted(weights unsized) bool { return word(weights.Addr) != abi.Unweighted }

// weightArray returns the weights of n edges, or none for MPI_UNWEIGHTED.
func weightArray(weights unsized, n int) (integers, error) {
	switch {
	case !weighted(weights):
		return integers{}, nil
	case word(weights.Addr) == abi.WeightsEmpty && n > 0:
		return integers{}, errs.New(errs.Arg, "%s is MPI_WEIGHTS_EMPTY, and there are %d edges", weights.Name, n)
	}
	return weights.integers(n)
}

// weigh gives edges their weights, if the program has any.
func weigh(edges []topo.Edge, weights unsized) error {
	array, err := weightArray(weights, len(edges))
	for i := 0; err == nil && i < array.len(); i++ {
		edges[i].Weight = array.at(i).get()
	}
	return err
}

// asNamed returns neighbors as the program names them.
func asNamed(neighbors []int) []int {
	named := make([]int, len(neighbors))
	for i, rank := range neighbors {
		named[i] = substitute(rank, topo.None, abi.ProcNull)
	}
	return named
}

func mpiDistGraphCreateAdjacent(c *comm.Comm, sources integers, inWeights unsized, destinations integers, outWeights unsized,
	hints *info.Info, _ bool,
) (*comm.Comm, error) {
	var in, out []topo.Edge
	for _, source := range sources.values() {
		in = append(in, topo.Edge{Source: source, Destination: c.Rank})
	}
	for _, destination := range destinations.values() {
		out = append(out, topo.Edge{Source: c.Rank, Destination: destination})
	}
	if err := api.FirstError(weigh(in, inWeights), weigh(out, outWeights)); err != nil {
		return nil, err
	}
	return api.DistGraph{Weighted: weighted(inWeights) || weighted(outWeights), Hints: hints, ProcNull: abi.ProcNull}.Adjacent(c, in, out)
}

func mpiDistGraphCreate(c *comm.Comm, sources, degrees integers, destinations, weights unsized,
	hints *info.Info, _ bool,
) (*comm.Comm, error) {
	var edges []topo.Edge
	for i, degree := range degrees.values() {
		if degree < 0 {
			return nil, errs.New(errs.Arg, "degrees[%d] is %d; it must not be negative", i, degree)
		}
		ends, err := destinations.integers(len(edges) + degree)
		if err != nil {
			return nil, err
		}
		for range degree {
			edges = append(edges, topo.Edge{Source: sources.at(i).get(), Destination: ends.at(len(edges)).get()})
		}
	}
	if err := weigh(edges, weights); err != nil {
		return nil, err
	}
	return api.DistGraph{Weighted: weighted(weights), Hints: hints, ProcNull: abi.ProcNull}.General(c, edges)
}

func mpiDistGraphNeighbors(c *comm.Comm, sources integers, inWeights unsized, destinations integers, outWeights unsized) error {
	graph, err := c.DistributedGraph()
	if err != nil {
		return err
	}
	if w := graph.Weights; w.Given {
		err = api.FirstError(storeWeights(inWeights, sources.len(), w.In), storeWeights(outWeights, destinations.len(), w.Out))
	}
	return api.FirstError(err, api.FirstError(sources.fill(asNamed(graph.Sources)), destinations.fill(asNamed(graph.Destinations))))
}

func storeWeights(into unsized, room int, weights []int) error {
	array, err := weightArray(into, min(room, len(weights)))
	if err != nil {
		return err
	}
	return array.fill(weights)
}
