package mpi

import (
	"fmt"
	"math/bits"
	"slices"

	"gompi/core/datatype"
)

// A View is a rectangular part of an array that is stored in a slice, such as a column or a tile of a
// matrix. Its messages go straight from and to that slice. They hold its elements in row-major order,
// so the other rank may use a plain slice, or a view of another shape.
type View[T any] struct {
	data                  []T
	dims, starts, lengths []int
	layout                *datatype.Type // made at the first use
}

// ViewOf returns the view of all of data, as an array of the given dimensions in row-major order. It
// panics unless their product is len(data).
func ViewOf[T any](data []T, dims ...int) *View[T] {
	var high, size uint = 0, 1
	for _, n := range dims {
		if high, size = bits.Mul(size, uint(n)); high != 0 || n < 0 {
			break
		}
	}
	if len(dims) == 0 || slices.Min(dims) < 0 || high != 0 || size != uint(len(data)) {
		panic(fmt.Sprintf("mpi.ViewOf: an array of the dimensions %v does not have %d elements", dims, len(data)))
	}
	dims = slices.Clone(dims)
	return &View[T]{data: data, dims: dims, starts: make([]int, len(dims)), lengths: dims}
}

// Slice returns the part of v whose index along a dimension is at least low and less than high. Like a
// slice expression, it panics if they are out of range.
func (v *View[T]) Slice(dim, low, high int) *View[T] {
	if dim < 0 || dim >= len(v.dims) || low < 0 || low > high || high > v.lengths[dim] {
		panic(fmt.Sprintf("mpi.View.Slice: [%d:%d] along dimension %d is not within the dimensions %v", low, high, dim, v.lengths))
	}
	part := &View[T]{data: v.data, dims: v.dims, starts: slices.Clone(v.starts), lengths: slices.Clone(v.lengths)}
	part.starts[dim] += low
	part.lengths[dim] = high - low
	return part
}

var (
	fnViewSend, fnViewIsend = describe("View.Send", "MPI_Send"), describe("View.Isend", "MPI_Isend")
	fnViewRecv, fnViewIrecv = describe("View.Recv", "MPI_Recv"), describe("View.Irecv", "MPI_Irecv")
)

// Send is [Send] of the view's elements.
func (v *View[T]) Send(c *Comm, dest, tag int) error {
	return v.as(sendSide, c.begin(fnViewSend)).to(dest, tag).call(send)
}

// Isend is [Isend] of the view's elements.
func (v *View[T]) Isend(c *Comm, dest, tag int) Request {
	return v.as(sendSide, c.begin(fnViewIsend)).to(dest, tag).start(isend)
}

// Recv is [Recv] into the view's elements.
func (v *View[T]) Recv(c *Comm, source, tag int) (Status, error) {
	return v.as(recvSide, c.begin(fnViewRecv)).from(source, tag).receive()
}

// Irecv is [Irecv] into the view's elements.
func (v *View[T]) Irecv(c *Comm, source, tag int) Request {
	return v.as(recvSide, c.begin(fnViewIrecv)).from(source, tag).start(irecv)
}

// as makes the view one of an operation's buffers. A nil view is empty.
func (v *View[T]) as(s side, o *operation) *operation {
	b := o.buffer(s)
	if v == nil || len(v.dims) == 0 || slices.Contains(v.lengths, 0) {
		b.set(o, sliceOf[T](nil))
		return o
	}
	if b.set(o, sliceOf(v.data)); o.err == nil && v.layout == nil {
		if v.layout, o.err = datatype.Subarray(v.dims, v.lengths, v.starts, datatype.OrderC, b.Type); o.err == nil {
			v.layout.SetName(fmt.Sprintf("a view of %v %s", v.lengths, b.Type.Label()))
			v.layout.Commit()
		}
	}
	if o.err == nil {
		b.element, b.Type, b.Count = b.Type, v.layout, 1
	}
	return o
}
