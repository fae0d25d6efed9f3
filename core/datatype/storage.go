package datatype

import "gompi/internal/door"

// storage is the memory of a type's lists. It passes to another type when that one is recycled.
type storage struct {
	ints  slab[int]
	loops slab[loop]
	lists slab[list]
	terms slab[term]
	types slab[*Type]
}

func (s *storage) reset() {
	s.ints.reset()
	s.loops.wipe()
	s.lists.wipe()
	s.terms.wipe()
	s.types.wipe()
}

// A slab hands out pieces of one array. A new one has none, so that a type that is never freed takes
// only what it needs.
type slab[T any] struct {
	all  []T
	used int // may exceed what there is
}

// take returns n entries, which may hold anything.
func (s *slab[T]) take(n int) []T {
	if s.used += n; s.used > len(s.all) {
		return door.Make[T](n)
	}
	return s.all[s.used-n : s.used : s.used]
}

// keep returns a pointer to a copy of value.
func (s *slab[T]) keep(value T) *T {
	kept := &s.take(1)[0]
	*kept = value
	return kept
}

// append is the built-in one, with the slab for its heap.
func (s *slab[T]) append(values []T, value T) []T {
	n := len(values)
	if n == cap(values) {
		values = s.grow(values)
	}
	values = values[:n+1]
	values[n] = value
	return values
}

func (s *slab[T]) grow(values []T) []T {
	grown := s.take(2*len(values) + 2)
	for i := range values { //nolint:staticcheck // copy would call the runtime for pointers
		grown[i] = values[i]
	}
	return grown[:len(values)]
}

// reset takes all pieces back, and makes room for somewhat more than was asked for.
func (s *slab[T]) reset() {
	if s.used > len(s.all) {
		s.all = door.Make[T](s.used + s.used/4)
	}
	s.used = 0
}

// wipe is reset for entries with pointers, which would keep garbage alive.
func (s *slab[T]) wipe() {
	var zero T
	for i := range min(s.used, len(s.all)) {
		s.all[i] = zero
	}
	s.reset()
}
