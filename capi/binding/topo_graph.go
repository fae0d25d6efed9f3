package binding

import (
	"slices"

	"gompi/capi/abi"
	"gompi/core/comm"
	"gompi/core/errs"
	"gompi/core/info"
	"gompi/core/tolerance"
	"gompi/core/topo"
)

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
	return placeIn(c, graph)
}

func mpiGraphdimsGet(c *comm.Comm) (nodes, edges int, err error) {
	graph, err := c.Graph()
	if err != nil {
		return 0, 0, err
	}
	return graph.Size(), len(graph.Edges), nil
}

func mpiGraphGet(c *comm.Comm, index, edges integers) error {
	graph, err := c.Graph()
	if err != nil {
		return err
	}
	return firstError(index.fill(graph.Index), edges.fill(graph.Edges))
}

func graphNeighbors(c *comm.Comm, rank int) ([]int, error) {
	graph, err := c.Graph()
	if err = firstError(err, c.Group.CheckRank(rank)); err != nil {
		return nil, err
	}
	return graph.Around(rank), nil
}

func mpiGraphNeighborsCount(c *comm.Comm, rank int) (int, error) {
	around, err := graphNeighbors(c, rank)
	return len(around), err
}

func mpiGraphNeighbors(c *comm.Comm, rank int, into integers) error {
	around, err := graphNeighbors(c, rank)
	return firstError(err, into.fill(around))
}

func weighted(weights unsized) bool { return word(weights.addr) != abi.Unweighted }

// weightArray returns the weights of n edges, or none for MPI_UNWEIGHTED.
func weightArray(weights unsized, n int) (integers, error) {
	switch {
	case !weighted(weights):
		return integers{}, nil
	case word(weights.addr) == abi.WeightsEmpty && n > 0:
		return integers{}, errs.New(errs.Arg, "%s is MPI_WEIGHTS_EMPTY, and there are %d edges", string(weights.name), n)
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

// farEnd converts a neighbor that the program names, and reports whether it is none.
func farEnd(rank word) (int, bool) {
	if rank == abi.ProcNull && tolerance.NullNeighbor.Tolerated() {
		return topo.None, true
	}
	return rank, false
}

// asNamed is the inverse of farEnd.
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
		source, open := farEnd(source)
		in = append(in, topo.Edge{Source: source, Destination: c.Rank, Open: open})
	}
	for _, destination := range destinations.values() {
		destination, open := farEnd(destination)
		out = append(out, topo.Edge{Source: c.Rank, Destination: destination, Open: open})
	}
	if err := firstError(weigh(in, inWeights), weigh(out, outWeights)); err != nil {
		return nil, err
	}
	graph, err := c.WithOwnEdges(in, out, weighted(inWeights) || weighted(outWeights))
	return hinted(graph, hints), err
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
	edges = slices.DeleteFunc(edges, func(e topo.Edge) bool { return e.Destination == abi.ProcNull && tolerance.NullEdge.Tolerated() })
	graph, err := c.WithEdges(edges, weighted(weights))
	return hinted(graph, hints), err
}

func mpiDistGraphNeighborsCount(c *comm.Comm) (in, out int, hasWeights bool, err error) {
	graph, err := c.DistributedGraph()
	if err != nil {
		return 0, 0, false, err
	}
	return len(graph.Sources), len(graph.Destinations), graph.Weights.Given, nil
}

func mpiDistGraphNeighbors(c *comm.Comm, sources integers, inWeights unsized, destinations integers, outWeights unsized) error {
	graph, err := c.DistributedGraph()
	if err != nil {
		return err
	}
	if w := graph.Weights; w.Given {
		err = firstError(storeWeights(inWeights, sources.len(), w.In), storeWeights(outWeights, destinations.len(), w.Out))
	}
	return firstError(err, firstError(sources.fill(asNamed(graph.Sources)), destinations.fill(asNamed(graph.Destinations))))
}

func storeWeights(into unsized, room int, weights []int) error {
	array, err := weightArray(into, min(room, len(weights)))
	if err != nil {
		return err
	}
	return array.fill(weights)
}
