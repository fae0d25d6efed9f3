// Tiles has each rank fill one tile of a matrix, and gathers the tiles on rank 0. A view describes each
// tile's place in the matrix, so the messages arrive there without a copy in between.
package main

import (
	"context"
	"fmt"

	"gompi/mpi"
)

const tileRows, tileColumns = 2, 3

func element(row, column int) int { return 100*row + column }

func main() { mpi.Run(run) }

func run(world *mpi.Comm) error {
	grid, err := world.Grid([]int{0, 0}, nil) // as square as it can be
	if err != nil {
		return err
	}
	at := grid.Coords(grid.Rank())
	tile := make([]int, tileRows*tileColumns)
	for i := range tile {
		tile[i] = element(at[0]*tileRows+i/tileColumns, at[1]*tileColumns+i%tileColumns)
	}
	requests := []mpi.Request{mpi.Isend(grid.Comm, tile, 0, 0)}

	var matrix []int
	rows, columns := grid.Dims()[0]*tileRows, grid.Dims()[1]*tileColumns
	if grid.Rank() == 0 {
		matrix = make([]int, rows*columns)
		whole := mpi.ViewOf(matrix, rows, columns)
		for rank := range grid.Size() {
			top, left := grid.Coords(rank)[0]*tileRows, grid.Coords(rank)[1]*tileColumns
			place := whole.Slice(0, top, top+tileRows).Slice(1, left, left+tileColumns)
			requests = append(requests, place.Irecv(grid.Comm, rank, 0))
		}
	}
	if err := mpi.WaitAll(context.Background(), requests...); err != nil {
		return err
	}

	for i, got := range matrix {
		if row, column := i/columns, i%columns; got != element(row, column) {
			return fmt.Errorf("row %d has %d in column %d", row, got, column)
		} else if column == columns-1 {
			fmt.Printf("%4d\n", matrix[i+1-columns:i+1])
		}
	}
	return grid.Free()
}
