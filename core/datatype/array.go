package datatype

import (
	"slices"

	"gompi/core/errs"
	"gompi/core/tolerance"
)

// An Order says which index of an array varies fastest.
type Order int

// The orders.
const (
	OrderC       Order = iota // the last
	OrderFortran              // the first
)

// dimension returns the number of the i-th of n dimensions, from the one whose index varies fastest.
func (o Order) dimension(i, n int) int {
	if o == OrderC {
		return n - 1 - i
	}
	return i
}

// Subarray returns the part of an array of old that has the given subsizes and starts.
func Subarray(sizes, subsizes, starts []int, order Order, old *Type) (*Type, error) {
	if len(sizes) == 0 {
		return nil, errs.New(errs.Dims, "a subarray needs at least one dimension")
	}
	b := start(CombinerSubarray, len(sizes), 2+3*len(sizes), old)
	b.note(len(sizes))
	b.note(sizes...)
	b.note(subsizes...)
	b.note(starts...)
	b.note(int(order))
	b.shape = old.shape
	for i := range sizes {
		d := order.dimension(i, len(sizes))
		switch {
		case min(sizes[d], subsizes[d], starts[d]) >= 0 && subsizes[d] <= sizes[d] && (sizes[d] == 0 || starts[d] > sizes[d]-subsizes[d]) &&
			tolerance.ArrayOutOfBounds.Tolerated():
		case sizes[d] < 1:
			return nil, errs.New(errs.Arg, "size %d of dimension %d is not positive", sizes[d], d)
		case subsizes[d] < 0 || subsizes[d] > sizes[d]:
			return nil, errs.New(errs.Arg, "subsize %d of dimension %d is not between 0 and its size, %d",
				subsizes[d], d, sizes[d])
		case starts[d] < 0 || starts[d] > sizes[d]-subsizes[d]:
			return nil, errs.New(errs.Arg, "start %d of dimension %d is not between 0 and %d, its size less its subsize",
				starts[d], d, sizes[d]-subsizes[d])
		}
		row := b.extent()
		b.repeat(b.mul(starts[d], row), subsizes[d], row)
		b.resize(0, b.mul(sizes[d], row))
	}
	return b.finish(old)
}

// A Distribution says how one dimension of an array is dealt out to processes.
type Distribution int

// The distributions.
const (
	DistributeNone Distribution = iota
	DistributeBlock
	DistributeCyclic
)

// DefaultBlock is the block size that stands for MPI_DISTRIBUTE_DFLT_DARG. No C int has its value.
const DefaultBlock = -1 << 40

// An Axis is one dimension of a distributed array.
type Axis struct {
	Size         int
	Distribution Distribution
	Block        int
	Processes    int
}

// blockSize returns how many neighbouring indices of dimension d go to one process.
func (a Axis) blockSize(d int) (int, error) {
	if a.Size == 0 && tolerance.ArrayOutOfBounds.Tolerated() {
		return 1, nil
	}
	if a.Size < 1 || a.Processes < 1 {
		return 0, errs.New(errs.Arg, "dimension %d has size %d on %d processes; both must be positive",
			d, a.Size, a.Processes)
	}
	even := (a.Size-1)/a.Processes + 1
	switch {
	case a.Distribution == DistributeNone:
		return a.Size, nil
	case a.Block == DefaultBlock && a.Distribution == DistributeBlock:
		return even, nil
	case a.Block == DefaultBlock:
		return 1, nil
	case a.Block < 1:
		return 0, errs.New(errs.Arg, "block size %d of dimension %d is not positive", a.Block, d)
	case a.Distribution == DistributeBlock && a.Block < even:
		return 0, errs.New(errs.Arg, "%d blocks of %d do not cover the %d elements of dimension %d",
			a.Processes, a.Block, a.Size, d)
	}
	return min(a.Block, a.Size), nil
}

// Darray returns the part of an array of old that belongs to one rank of a grid of size processes.
func Darray(size, rank int, axes []Axis, order Order, old *Type) (*Type, error) {
	n := len(axes)
	b := start(CombinerDarray, n, 4+4*n, old)
	b.note(size, rank, n)
	columns := b.arguments[3 : 3+4*n]
	for d, a := range axes {
		columns[d], columns[n+d], columns[2*n+d], columns[3*n+d] = a.Size, int(a.Distribution), a.Block, a.Processes
	}
	b.arguments = b.arguments[:3+4*n]
	b.note(int(order))
	coordinates := b.storage.ints.take(n)
	if err := placeInGrid(coordinates, size, rank, axes); err != nil {
		return nil, err
	}
	b.shape = old.shape
	for i := range axes {
		d := order.dimension(i, len(axes))
		block, err := axes[d].blockSize(d)
		if err != nil {
			return nil, err
		}
		b.deal(axes[d], block, coordinates[d])
	}
	return b.finish(old)
}

// deal adds a dimension to the shape: of its blocks, dealt out in turn, those that fall to coordinate.
func (b *builder) deal(a Axis, block, coordinate int) {
	whole, rest, row := a.Size/block, a.Size%block, b.shape
	step := row.extent()
	extent := b.mul(a.Size, step) // bounds every product below that is used
	if coordinate < whole {
		b.repeat(0, block, step)
		b.repeat(coordinate*block*step, (whole-coordinate-1)/a.Processes+1, min(a.Processes, whole)*block*step)
	} else {
		b.shape = shape{}
	}
	if rest > 0 && whole%a.Processes == coordinate {
		s := sequence{room: &b.storage}
		s.add(b.layout)
		b.addBlock(&s, &row, whole*block*step, rest)
		b.join(&s)
	}
	b.resize(0, extent)
}

// placeInGrid finds the coordinates of rank in the grid of processes, which is in row-major order for any array.
func placeInGrid(coordinates []int, size, rank int, axes []Axis) error {
	switch {
	case len(axes) == 0:
		return errs.New(errs.Dims, "a distributed array needs at least one dimension")
	case size < 1:
		return errs.New(errs.Arg, "the number of processes, %d, is not positive", size)
	case rank < 0 || rank >= size:
		return errs.New(errs.Rank, "rank %d is not between 0 and %d", rank, size-1)
	}
	var c checked
	product := 1
	for d, a := range slices.Backward(axes) {
		if a.Processes < 1 {
			return errs.New(errs.Arg, "dimension %d has %d processes; it needs at least one", d, a.Processes)
		}
		coordinates[d], rank = rank%a.Processes, rank/a.Processes
		product = c.mul(product, a.Processes)
	}
	if c.overflowed || product != size {
		return errs.New(errs.Arg, "the grid's dimensions do not multiply to the number of processes, %d", size)
	}
	return nil
}
