package comm

// Topologies keep the ranks of their parent, whatever the program allows, so only a distributed
// graph whose edges are given by third parties costs any communication.

import (
	"slices"

	"gompi/core/coll"
	"gompi/core/datatype"
	"gompi/core/errs"
	"gompi/core/group"
	"gompi/core/topo"
	"gompi/internal/mem"
)

// A Shape is a topology that every rank knows whole: a grid or a graph.
type Shape interface {
	Size() int
	At(rank int) *topo.Topology
}

// WithShape returns a communicator of as many of the first ranks of c as the shape has room for.
func (c *Comm) WithShape(shape Shape) (*Comm, error) {
	if err := c.NeedIntra(); err != nil {
		return nil, err
	}
	context := c.nextChild()
	if c.Rank >= shape.Size() {
		return nil, nil
	}
	members, err := c.Group.IncludeRanges([]group.Triplet{{Last: shape.Size() - 1, Stride: 1}})
	if err != nil {
		return nil, err
	}
	shaped := c.offspring(members)
	shaped.Topology = shape.At(c.Rank)
	return c.beget(shaped, context)
}

// Grid returns the Cartesian topology of c.
func (c *Comm) Grid() (*topo.Grid, error) {
	if c.Topology.Kind() != topo.Cartesian {
		return nil, errNoTopology("Cartesian", "MPI_Cart_create")
	}
	return c.Topology.Grid, nil
}

// Graph returns the graph topology of c.
func (c *Comm) Graph() (*topo.Graph, error) {
	if c.Topology.Kind() != topo.WholeGraph {
		return nil, errNoTopology("graph", "MPI_Graph_create")
	}
	return c.Topology.Graph, nil
}

// DistributedGraph returns the distributed graph topology of c.
func (c *Comm) DistributedGraph() (*topo.Topology, error) {
	if c.Topology.Kind() != topo.DistributedGraph {
		return nil, errNoTopology("distributed graph", "MPI_Dist_graph_create")
	}
	return c.Topology, nil
}

func errNoTopology(kind, constructor string) error {
	return errs.New(errs.Topology, "the communicator has no %s topology; %s makes one that has", kind, constructor)
}

// Subgrid returns the communicator of the ranks that differ from this one only in the kept
// dimensions. c has a grid.
func (c *Comm) Subgrid(keep []bool) (*Comm, error) {
	grid, ranks := c.Topology.Grid.Sub(c.Rank, keep)
	members, err := c.Group.Include(ranks)
	if err != nil {
		return nil, err
	}
	sub, err := c.Create(members)
	if err == nil {
		sub.Topology = grid.At(sub.Rank)
	}
	return sub, err
}

// WithOwnEdges returns a communicator with a distributed graph in which this rank has the given edges.
func (c *Comm) WithOwnEdges(in, out []topo.Edge, weighted bool) (*Comm, error) {
	if err := c.checkEdges(slices.Concat(in, out)); err != nil {
		return nil, err
	}
	graph := c.offspring(c.Group)
	graph.Topology = topo.Distributed(in, out, weighted)
	return c.beget(graph, c.nextChild())
}

func (c *Comm) checkEdges(edges []topo.Edge) error {
	if err := c.NeedIntra(); err != nil {
		return err
	}
	return topo.CheckEdges(edges, c.Size())
}

// WithEdges returns a communicator with the distributed graph of the edges that all ranks give.
// Each edge goes to both its ends, in one all-to-all of counts and one of edges.
func (c *Comm) WithEdges(edges []topo.Edge, weighted bool) (*Comm, error) {
	if err := c.checkEdges(edges); err != nil {
		return nil, err
	}
	byEnd := make([][]topo.Edge, c.Size())
	for _, e := range edges {
		byEnd[e.Source] = append(byEnd[e.Source], e)
		if e.Destination != e.Source {
			byEnd[e.Destination] = append(byEnd[e.Destination], e)
		}
	}
	mine, err := c.deliver(byEnd)
	if err != nil {
		return nil, err
	}
	var in, out []topo.Edge
	for _, e := range mine {
		if e.Destination == c.Rank {
			in = append(in, e)
		}
		if e.Source == c.Rank {
			out = append(out, e)
		}
	}
	return c.WithOwnEdges(in, out, weighted)
}

// deliver sends each rank its list, and returns what all have sent to this one.
func (c *Comm) deliver(lists [][]topo.Edge) ([]topo.Edge, error) {
	edgeSize := mem.SizeOf[topo.Edge]()
	sent, received := make([]int, len(lists)), make([]int, len(lists))
	for rank, list := range lists {
		sent[rank] = len(list) * edgeSize
	}
	if err := coll.AlltoallValues(c.Team, sent, received); err != nil {
		return nil, err
	}
	from, _ := endToEnd(sent)
	to, size := endToEnd(received)
	mine := make([]topo.Edge, size/edgeSize)
	return mine, stage(c.Registry, slices.Concat(lists...), func(out datatype.Buffer) error {
		return stage(c.Registry, mine, func(in datatype.Buffer) error {
			from.Addr, to.Addr = out.Addr, in.Addr
			return c.Team.Alltoall(from, to)
		})
	})
}

// endToEnd describes blocks of the given numbers of bytes that follow each other, and sums them.
func endToEnd(sizes []int) (blocks *coll.Blocks, total int) {
	starts := make([]int, len(sizes))
	for rank, size := range sizes {
		starts[rank] = total
		total += size
	}
	return &coll.Blocks{Type: datatype.Byte, Counts: coll.Wide(sizes), Displs: coll.Wide(starts)}, total
}
