package topo

import (
	"gompi/core/errs"
	"gompi/core/tolerance"
)

// A Grid is a Cartesian topology. Ranks are in row-major order. A grid without dimensions has
// one rank.
type Grid struct {
	Dims     []int
	Periodic []bool
}

// NewGrid checks that a grid fits in a communicator of the given size. It keeps the slices.
func NewGrid(dims []int, periodic []bool, size int) (*Grid, error) {
	ranks := 1
	for d, extent := range dims {
		if extent < 0 || extent == 0 && !tolerance.EmptyGrid.Tolerated() {
			return nil, errs.New(errs.Dims, "dimension %d has size %d; it must be positive", d, extent)
		}
		if ranks *= extent; ranks > size {
			return nil, errs.New(errs.Arg, "the grid needs at least %d ranks, and the communicator has %d", ranks, size)
		}
	}
	return &Grid{dims, periodic}, nil
}

// Size returns the number of ranks in the grid.
func (g *Grid) Size() int { return g.stride(-1) }

// stride returns the difference between the ranks of two neighbors in dimension d.
func (g *Grid) stride(d int) int {
	stride := 1
	for _, extent := range g.Dims[d+1:] {
		stride *= extent
	}
	return stride
}

// Coords returns the coordinates of a rank of the grid.
func (g *Grid) Coords(rank int) []int {
	coords := make([]int, len(g.Dims))
	for d := len(coords) - 1; d >= 0; d-- {
		rank, coords[d] = rank/g.Dims[d], rank%g.Dims[d]
	}
	return coords
}

// wrap brings a coordinate into dimension d, if it is periodic, and reports whether it is inside.
func (g *Grid) wrap(d, coord int) (int, bool) {
	extent := g.Dims[d]
	if g.Periodic[d] {
		coord = (coord%extent + extent) % extent
	}
	return coord, coord >= 0 && coord < extent
}

// Rank returns the rank at coords, which has an entry for each dimension.
func (g *Grid) Rank(coords []int) (int, error) {
	rank := 0
	for d, extent := range g.Dims {
		coord, inside := g.wrap(d, coords[d])
		if !inside {
			return 0, errs.New(errs.Arg, "coordinate %d is outside dimension %d, which has size %d and is not periodic",
				coord, d, extent)
		}
		rank = rank*extent + coord
	}
	return rank, nil
}

// Step returns the rank that lies the given distance from rank along dimension d, or None.
func (g *Grid) Step(rank, d, distance int) int {
	stride := g.stride(d)
	from := rank / stride % g.Dims[d]
	to, inside := g.wrap(d, from+distance)
	if !inside {
		return None
	}
	return rank + (to-from)*stride
}

// Sub returns the grid of the kept dimensions, and the ranks of g that form the one around rank.
func (g *Grid) Sub(rank int, keep []bool) (sub *Grid, members []int) {
	sub, members = new(Grid), []int{0}
	for d, coord := range g.Coords(rank) {
		first, last := coord, coord
		if keep[d] {
			first, last = 0, g.Dims[d]-1
			sub.Dims, sub.Periodic = append(sub.Dims, g.Dims[d]), append(sub.Periodic, g.Periodic[d])
		}
		longer := make([]int, 0, len(members)*(last-first+1))
		for _, prefix := range members {
			for c := first; c <= last; c++ {
				longer = append(longer, prefix*g.Dims[d]+c)
			}
		}
		members = longer
	}
	return sub, members
}

// At returns the view of the grid from rank.
func (g *Grid) At(rank int) *Topology {
	around := make([]int, 0, 2*len(g.Dims))
	for d := range g.Dims {
		around = append(around, g.Step(rank, d, -1), g.Step(rank, d, 1))
	}
	return &Topology{Neighbors: Neighbors{Sources: around, Destinations: around, Cartesian: true}, Grid: g}
}
