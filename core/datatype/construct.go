package datatype

import "gompi/core/errs"

// The constructors keep the slices that they are given, which the caller must not change afterwards.
// Few programs ask how a type was made, so each leaves a function that writes its recipe.

// Contiguous returns count items of old.
func Contiguous(count int, old *Type) (*Type, error) {
	if err := checkCount(count); err != nil {
		return nil, err
	}
	b := builder{shape: old.shape}
	b.repeat(0, count, old.Extent())
	return b.finish(old, func() Recipe {
		remake := func(old *Type) (*Type, error) { return Contiguous(count, old) }
		return derived(CombinerContiguous, old, remake, counts(count))
	})
}

// Vector returns count blocks of length items of old, whose starts are stride items apart.
func Vector(count, length, stride int, old *Type) (*Type, error) {
	return strided(count, length, stride, old.Extent(), old, func() Recipe {
		remake := func(old *Type) (*Type, error) { return Vector(count, length, stride, old) }
		return derived(CombinerVector, old, remake, counts(count, length, stride))
	})
}

// Hvector is Vector with the stride in bytes.
func Hvector(count, length, stride int, old *Type) (*Type, error) {
	return strided(count, length, stride, 1, old, func() Recipe {
		remake := func(old *Type) (*Type, error) { return Hvector(count, length, stride, old) }
		return derived(CombinerHvector, old, remake, counts(count, length), addresses(stride))
	})
}

func strided(count, length, stride, unit int, old *Type, recipe func() Recipe) (*Type, error) {
	if err := checkCount(count); err != nil {
		return nil, err
	}
	if err := checkLengths(length); err != nil {
		return nil, err
	}
	var b builder
	if count > 0 && length > 0 {
		b.shape = old.shape
		b.repeat(0, length, old.Extent())
		if count > 1 {
			b.repeat(0, count, b.mul(stride, unit))
		}
	}
	return b.finish(old, recipe)
}

// Indexed returns blocks of old with the given lengths, at displacements counted in items.
func Indexed(lengths, displacements []int, old *Type) (*Type, error) {
	return listed(lengths, displacements, old.Extent(), old, func() Recipe {
		remake := func(old *Type) (*Type, error) { return Indexed(lengths, displacements, old) }
		return derived(CombinerIndexed, old, remake, counts(len(lengths)), counts(lengths...), counts(displacements...))
	})
}

// Hindexed is Indexed with the displacements in bytes.
func Hindexed(lengths, displacements []int, old *Type) (*Type, error) {
	return listed(lengths, displacements, 1, old, func() Recipe {
		remake := func(old *Type) (*Type, error) { return Hindexed(lengths, displacements, old) }
		return derived(CombinerHindexed, old, remake, counts(len(lengths)), counts(lengths...), addresses(displacements...))
	})
}

// IndexedBlock is Indexed with one length for all blocks.
func IndexedBlock(length int, displacements []int, old *Type) (*Type, error) {
	return listed([]int{length}, displacements, old.Extent(), old, func() Recipe {
		remake := func(old *Type) (*Type, error) { return IndexedBlock(length, displacements, old) }
		return derived(CombinerIndexedBlock, old, remake, counts(len(displacements), length), counts(displacements...))
	})
}

// HindexedBlock is IndexedBlock with the displacements in bytes.
func HindexedBlock(length int, displacements []int, old *Type) (*Type, error) {
	return listed([]int{length}, displacements, 1, old, func() Recipe {
		remake := func(old *Type) (*Type, error) { return HindexedBlock(length, displacements, old) }
		return derived(CombinerHindexedBlock, old, remake, counts(len(displacements), length), addresses(displacements...))
	})
}

// listed makes a block at each displacement. A single length serves all of them.
func listed(lengths, displacements []int, unit int, old *Type, recipe func() Recipe) (*Type, error) {
	if err := checkLengths(lengths...); err != nil {
		return nil, err
	}
	if len(displacements) > 0 && allEqual(lengths) {
		b := builder{shape: old.shape}
		if b.repeat(0, lengths[0], old.Extent()); b.scatter(displacements, unit) {
			return b.finish(old, recipe)
		}
	}
	var b builder
	s := sequenceFor(len(displacements))
	b.addBlocks(&s, &old.shape, lengths, displacements, unit)
	b.join(&s)
	return b.finish(old, recipe)
}

func allEqual[T comparable](values []T) bool {
	for _, value := range values {
		if value != values[0] {
			return false
		}
	}
	return true
}

// Struct is Hindexed with a type for each block.
func Struct(lengths, displacements []int, types []*Type) (*Type, error) {
	recipe := func() Recipe {
		return Recipe{
			Combiner:  CombinerStruct,
			Arguments: []Argument{counts(len(lengths)), counts(lengths...), addresses(displacements...)},
			Types:     types,
			remake:    func(types []*Type) (*Type, error) { return Struct(lengths, displacements, types) },
		}
	}
	if len(types) > 0 && allEqual(types) {
		return listed(lengths, displacements, 1, types[0], recipe)
	}
	if err := checkLengths(lengths...); err != nil {
		return nil, err
	}
	var b builder
	s := sequenceFor(len(types))
	for i, old := range types {
		switch {
		case lengths[i] == 0:
		case b.size > 0 && old.isScalar():
			b.addElements(&s, &old.shape, displacements[i], lengths[i])
		default:
			b.addBlock(&s, &old.shape, displacements[i], lengths[i])
		}
	}
	b.join(&s)
	t, err := b.finish(nil, recipe)
	if err == nil {
		t.describeMembers(lengths, types)
	}
	return t, err
}

// Resized returns old with another lower bound and extent.
func Resized(old *Type, lb, extent int) (*Type, error) {
	b := builder{shape: old.shape}
	b.resize(lb, extent)
	return b.finish(old, func() Recipe {
		remake := func(old *Type) (*Type, error) { return Resized(old, lb, extent) }
		return derived(CombinerResized, old, remake, addresses(lb, extent))
	})
}

// Dup returns a type like old, and committed if old is.
func Dup(old *Type) *Type {
	t := old.Clone()
	t.name, t.large, t.countLimit = "", false, old.countLimit
	t.recipe = func() Recipe {
		return derived(CombinerDup, old, func(old *Type) (*Type, error) { return Dup(old), nil })
	}
	return t
}

// Clone returns a committed copy of a derived type, with the same recipe, that has a life of its own.
func (t *Type) Clone() *Type {
	clone := *t
	clone.traits = traits{}
	clone.Commit()
	return &clone
}

func checkCount(count int) error {
	if count < 0 {
		return errs.New(errs.Count, "count %d is negative", count)
	}
	return nil
}

func checkLengths(lengths ...int) error {
	for _, length := range lengths {
		if length < 0 {
			return errs.New(errs.Arg, "block length %d is negative", length)
		}
	}
	return nil
}
