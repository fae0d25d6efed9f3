package sched

import (
	"gompi/core/datatype"
	"gompi/internal/mem"
)

// EveryRank is the root of a reduction whose result all ranks get.
const EveryRank = -1

// A Vector is the arguments of a reduction.
type Vector struct {
	Reducer
	Send, Recv datatype.Buffer // the same, in place
	Size       int             // of Send, in bytes
}

// A Slicing cuts size bytes into slices of one width. The last ones are short or empty.
type Slicing struct{ Size, Width int }

// SlicingOf cuts size bytes of items into n slices, or into more if those would be wider than limit.
// Slices start on cache lines of their own where items allow.
func SlicingOf(size, itemSize, n, limit int) Slicing {
	unit := itemSize
	if mem.CacheLine%itemSize == 0 && limit >= mem.CacheLine {
		unit = mem.CacheLine
	}
	units := min((size+n*unit-1)/(n*unit), limit/unit)
	return Slicing{size, max(units, 1) * unit}
}

// Has reports whether there is a slice i. Even no bytes make a first one.
func (s Slicing) Has(i int) bool { return i == 0 || i*s.Width < s.Size }

// Count returns the number of slices.
func (s Slicing) Count() int { return max((s.Size+s.Width-1)/s.Width, 1) }

// Bounds returns the offset and the size of slice i.
func (s Slicing) Bounds(i int) (offset, size int) {
	offset = min(i*s.Width, s.Size)
	return offset, min(s.Width, s.Size-offset)
}

// Of returns slice i of the data.
func (s Slicing) Of(data mem.Addr, i int) datatype.Buffer {
	offset, size := s.Bounds(i)
	return datatype.Bytes(data.Add(offset), size)
}
