package sched

import (
	"gompi/core/datatype"
	"gompi/internal/mem"
)

// Ints is a view of an array of counts or displacements of either width.
type Ints struct {
	narrow []int32
	wide   []int
}

// Narrow returns a view of C ints.
func Narrow(values []int32) Ints { return Ints{narrow: values} }

// Wide returns a view of 64-bit integers.
func Wide(values []int) Ints { return Ints{wide: values} }

// Len returns the number of elements.
func (v *Ints) Len() int { return len(v.narrow) + len(v.wide) }

// At returns element i.
func (v *Ints) At(i int) int {
	if v.wide != nil {
		return v.wide[i]
	}
	return int(v.narrow[i])
}

// Blocks is a buffer with a block for each peer. Collectives are done with the arrays when the call
// returns, even if it only plans.
type Blocks struct {
	Addr mem.Addr
	// Count items of Type make a block, and the blocks follow each other.
	Count int
	Type  *datatype.Type
	// Counts, in the v and w forms, replaces Count. Displs places each block, in extents of Type.
	Counts, Displs Ints
	// Types, in the w form, replaces Type, and Displs is then in bytes.
	Types []*datatype.Type
}

// EqualBlocks returns the blocks of which b is the first.
func EqualBlocks(b datatype.Buffer) *Blocks {
	return &Blocks{Addr: b.Addr, Count: b.Count, Type: b.Type}
}

// Varying reports whether the blocks may differ in size, as in the v and w forms.
func (b *Blocks) Varying() bool { return b.Counts.Len() > 0 }

// Block returns the block of peer i.
func (b *Blocks) Block(i int) datatype.Buffer {
	switch {
	case !b.Varying():
		return datatype.Buffer{Addr: b.Addr.Add(i * b.Count * b.Type.Extent()), Count: b.Count, Type: b.Type}
	case b.Types != nil:
		return datatype.Buffer{Addr: b.Addr.Add(b.Displs.At(i)), Count: b.Counts.At(i), Type: b.Types[i]}
	}
	return datatype.Buffer{Addr: b.Addr.Add(b.Displs.At(i) * b.Type.Extent()), Count: b.Counts.At(i), Type: b.Type}
}

// Bytes returns the size of the blocks from lo up to hi, which have one type.
func (b *Blocks) Bytes(lo, hi int) int { return b.Items(lo, hi) * b.Type.Size() }

// Items returns the number of items in the blocks from lo up to hi.
func (b *Blocks) Items(lo, hi int) (items int) {
	if !b.Varying() {
		return (hi - lo) * b.Count
	}
	for i := lo; i < hi; i++ {
		items += b.Counts.At(i)
	}
	return items
}

// First returns n equal blocks as one buffer.
func (b *Blocks) First(n int) datatype.Buffer {
	return datatype.Buffer{Addr: b.Addr, Count: n * b.Count, Type: b.Type}
}
