package datatype

import (
	"gompi/core/errs"
	"gompi/internal/mem"
)

// A Section is a part of a Fortran array, such as a(1:n:2, :). A count and a datatype that come with
// one describe the contiguous array that its elements would make, in Fortran's order (MPI 5.0, 19.1.12).
type Section struct {
	run        int // bytes that lie together
	dimensions []dimension
}

type dimension struct{ extent, stride int }

// NewSection returns the section that is one element of so many bytes.
func NewSection(element int) Section { return Section{run: element} }

// Repeat adds the next slower dimension. Its stride is in bytes, and may be negative.
func (s *Section) Repeat(extent, stride int) {
	switch {
	case extent == 1:
	case len(s.dimensions) == 0 && stride == s.run:
		s.run *= extent
	default:
		s.dimensions = append(s.dimensions, dimension{extent, stride})
	}
}

// Size returns the number of bytes in the section's elements.
func (s Section) Size() int {
	size := s.run
	for _, d := range s.dimensions {
		size *= d.extent
	}
	return size
}

// Place returns a committed type with the signature of count items of t, whose displacements are from
// the section's first element.
func (s Section) Place(count int, t *Type) (placed *Type, err error) {
	if count*t.Size() == 0 {
		placed, err = Contiguous(count, t)
	} else if low, length := t.Span(count); low < 0 || low+length > s.Size() {
		return nil, errs.New(errs.Count, "%d items of %s reach from byte %d to byte %d, but the array section has %d bytes",
			count, t.Label(), low, low+length, s.Size())
	} else if basic := t.Basic(); s.tiledBy(t) {
		placed, err = s.first(count, t)
	} else if basic != nil && t.Dense() && low == 0 && s.tiledBy(basic) {
		placed, err = s.first(count*t.Size()/basic.Size(), basic)
	} else {
		placed, err = s.listed(count, t)
	}
	if err == nil {
		placed.Commit()
	}
	return placed, err
}

// tiledBy reports whether each item of t lies within one run.
func (s Section) tiledBy(t *Type) bool {
	return t.Extent() > 0 && s.run%t.Extent() == 0 && t.TrueLB() >= 0 && t.TrueLB()+t.TrueExtent() <= t.Extent()
}

// first places items that tile the runs, at a cost that depends only on the number of dimensions.
// Written in the mixed radix of the extents, count has a digit for each dimension: so many whole
// slices of the faster ones.
func (s Section) first(count int, t *Type) (*Type, error) {
	dimensions := append([]dimension{{s.run / t.Extent(), t.Extent()}}, s.dimensions...)
	n := len(dimensions)
	lengths, displacements, parts := make([]int, n), make([]int, n), make([]*Type, n)
	slice := t
	for i, d := range dimensions {
		digit := count
		if i < n-1 {
			digit, count = count%d.extent, count/d.extent
		}
		var err error
		at := n - 1 - i // the slowest dimension's slices come first
		if parts[at], err = Hvector(digit, 1, d.stride, slice); err != nil {
			return nil, err
		}
		lengths[at] = min(digit, 1)
		for later := at + 1; later < n; later++ {
			displacements[later] += digit * d.stride
		}
		if slice, err = Hvector(d.extent, 1, d.stride, slice); err != nil {
			return nil, err
		}
	}
	return Struct(lengths, displacements, parts)
}

// listed places items of any type, with a block for each piece of their data that lies within one run.
func (s Section) listed(count int, t *Type) (*Type, error) {
	var lengths, displacements []int
	var parts []*Type
	var cursor Cursor
	cursor.Reset(Buffer{Count: count, Type: t})
	for scalar, n := range t.Scalars(count) {
		for left := n * scalar.Size(); left > 0; {
			at, size := cursor.Next(left)
			left -= size
			for end := at.Add(size); at < end; {
				piece, part := min(int(end-at), s.run-int(at)%s.run), scalar
				if piece%scalar.Size() != 0 { // a number straddles two runs
					part = Byte
				}
				lengths, parts = append(lengths, piece/part.Size()), append(parts, part)
				displacements = append(displacements, s.displacement(at))
				at = at.Add(piece)
			}
		}
	}
	return Struct(lengths, displacements, parts)
}

// displacement returns where a byte of the contiguous array lies in the section.
func (s Section) displacement(at mem.Addr) int {
	displacement, index := int(at)%s.run, int(at)/s.run
	for _, d := range s.dimensions {
		displacement += index % d.extent * d.stride
		index /= d.extent
	}
	return displacement
}
