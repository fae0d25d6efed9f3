// Halo plays the Game of Life on a torus, of which each rank has one block. Before each generation the
// ranks exchange the edges of their blocks. A glider crosses all the borders, and must arrive whole.
package main

import (
	"context"
	"fmt"

	"gompi/mpi"
)

const (
	n           = 8     // the cells along each side of a block
	side        = n + 2 // with the halo
	generations = 100   // in four of which a glider moves one cell down and one to the right
)

// A block is a rank's cells, in a frame of its neighbors' cells.
type block struct {
	cells []uint8
	// Along each dimension: the first and last layer of cells, and the halo beyond each.
	first, last, before, after [2]*mpi.View[uint8]
}

func newBlock() *block {
	b := &block{cells: make([]uint8, side*side)}
	whole := mpi.ViewOf(b.cells, side, side)
	for dim := range 2 {
		b.before[dim], b.first[dim] = whole.Slice(dim, 0, 1), whole.Slice(dim, 1, 2)
		b.last[dim], b.after[dim] = whole.Slice(dim, n, n+1), whole.Slice(dim, n+1, n+2)
	}
	return b
}

// exchange fills the halo. The columns include the rows that have just come, and so carry the corners.
func (b *block) exchange(grid *mpi.Grid) error {
	const forward, backward = 0, 1
	for dim := range 2 {
		previous, next, err := grid.Shift(dim, 1)
		if err != nil {
			return err
		}
		err = mpi.WaitAll(context.Background(),
			b.before[dim].Irecv(grid.Comm, previous, forward), b.after[dim].Irecv(grid.Comm, next, backward),
			b.last[dim].Isend(grid.Comm, next, forward), b.first[dim].Isend(grid.Comm, previous, backward))
		if err != nil {
			return err
		}
	}
	return nil
}

func (b *block) evolveInto(next *block) {
	for row := 1; row <= n; row++ {
		for at := row*side + 1; at <= row*side+n; at++ {
			var around uint8
			for _, step := range [...]int{1, side - 1, side, side + 1} {
				around += b.cells[at-step] + b.cells[at+step]
			}
			if next.cells[at] = 0; around == 3 || around == 2 && b.cells[at] == 1 {
				next.cells[at] = 1
			}
		}
	}
}

// glider returns this rank's block of a torus with a glider that has moved so many cells.
func glider(grid *mpi.Grid, moved int) *block {
	b, dims, at := newBlock(), grid.Dims(), grid.Coords(grid.Rank())
	for _, cell := range [][2]int{{0, 1}, {1, 2}, {2, 0}, {2, 1}, {2, 2}} {
		row, column := (cell[0]+moved)%(dims[0]*n), (cell[1]+moved)%(dims[1]*n)
		if row/n == at[0] && column/n == at[1] {
			b.cells[(row%n+1)*side+column%n+1] = 1
		}
	}
	return b
}

func main() { mpi.Run(run) }

func run(world *mpi.Comm) error {
	grid, err := world.Grid([]int{0, 0}, []bool{true, true})
	if err != nil {
		return err
	}
	now, next := glider(grid, 0), newBlock()
	for range generations {
		if err := now.exchange(grid); err != nil {
			return err
		}
		now.evolveInto(next)
		now, next = next, now
	}
	want := glider(grid, generations/4)
	for row := 1; row <= n; row++ {
		if at := row*side + 1; string(now.cells[at:at+n]) != string(want.cells[at:at+n]) {
			return fmt.Errorf("row %d is %v, and should be %v", row, now.cells[at:at+n], want.cells[at:at+n])
		}
	}
	if grid.Rank() == 0 {
		fmt.Printf("the glider is whole after %d generations on %v blocks\n", generations, grid.Dims())
	}
	return grid.Free()
}
