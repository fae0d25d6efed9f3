package datatype

import "gompi/core/errs"

// The constructors keep the slices that they are given, which the caller must not change afterwards.

// Contiguous returns count items of old.
func Contiguous(count int, old *Type) (*Type, error) {
	if err := checkCount(count); err != nil {
		return nil, err
	}
	var b builder
	b.add(old, 0, count)
	remake := func(old *Type) (*Type, error) { return Contiguous(count, old) }
	return b.finish(derived(CombinerContiguous, old, remake, counts(count)))
}

// Vector returns count blocks of length items of old, whose starts are stride items apart.
func Vector(count, length, stride int, old *Type) (*Type, error) {
	remake := func(old *Type) (*Type, error) { return Vector(count, length, stride, old) }
	return strided(count, length, stride, old.Extent(),
		derived(CombinerVector, old, remake, counts(count, length, stride)))
}

// Hvector is Vector with the stride in bytes.
func Hvector(count, length, stride int, old *Type) (*Type, error) {
	remake := func(old *Type) (*Type, error) { return Hvector(count, length, stride, old) }
	return strided(count, length, stride, 1,
		derived(CombinerHvector, old, remake, counts(count, length), addresses(stride)))
}

func strided(count, length, stride, unit int, recipe Recipe) (*Type, error) {
	if err := checkCount(count); err != nil {
		return nil, err
	}
	if err := checkLength(length); err != nil {
		return nil, err
	}
	var b builder
	if count > 0 && length > 0 {
		b.add(recipe.Types[0], 0, length)
		if count > 1 {
			b.addStrided(b.step(), 0, count, b.mul(stride, unit))
		}
	}
	return b.finish(recipe)
}

// Indexed returns blocks of old with the given lengths, at displacements counted in items.
func Indexed(lengths, displacements []int, old *Type) (*Type, error) {
	remake := func(old *Type) (*Type, error) { return Indexed(lengths, displacements, old) }
	return listed(lengths, displacements, old.Extent(),
		derived(CombinerIndexed, old, remake, counts(len(lengths)), counts(lengths...), counts(displacements...)))
}

// Hindexed is Indexed with the displacements in bytes.
func Hindexed(lengths, displacements []int, old *Type) (*Type, error) {
	remake := func(old *Type) (*Type, error) { return Hindexed(lengths, displacements, old) }
	return listed(lengths, displacements, 1,
		derived(CombinerHindexed, old, remake, counts(len(lengths)), counts(lengths...), addresses(displacements...)))
}

// IndexedBlock is Indexed with one length for all blocks.
func IndexedBlock(length int, displacements []int, old *Type) (*Type, error) {
	remake := func(old *Type) (*Type, error) { return IndexedBlock(length, displacements, old) }
	return listed([]int{length}, displacements, old.Extent(),
		derived(CombinerIndexedBlock, old, remake, counts(len(displacements), length), counts(displacements...)))
}

// HindexedBlock is IndexedBlock with the displacements in bytes.
func HindexedBlock(length int, displacements []int, old *Type) (*Type, error) {
	remake := func(old *Type) (*Type, error) { return HindexedBlock(length, displacements, old) }
	return listed([]int{length}, displacements, 1,
		derived(CombinerHindexedBlock, old, remake, counts(len(displacements), length), addresses(displacements...)))
}

// Struct is Hindexed with a type for each block.
func Struct(lengths, displacements []int, types []*Type) (*Type, error) {
	return listed(lengths, displacements, 1, Recipe{
		Combiner:  CombinerStruct,
		Arguments: []Argument{counts(len(lengths)), counts(lengths...), addresses(displacements...)},
		Types:     types,
		remake:    func(types []*Type) (*Type, error) { return Struct(lengths, displacements, types) },
	})
}

// listed makes a block at each displacement. A single length or type serves all of them.
func listed(lengths, displacements []int, unit int, recipe Recipe) (*Type, error) {
	for _, length := range lengths {
		if err := checkLength(length); err != nil {
			return nil, err
		}
	}
	var b builder
	for i, displacement := range displacements {
		if length := lengths[min(i, len(lengths)-1)]; length > 0 {
			b.add(recipe.Types[min(i, len(recipe.Types)-1)], b.mul(displacement, unit), length)
		}
	}
	return b.finish(recipe)
}

// Resized returns old with another lower bound and extent.
func Resized(old *Type, lb, extent int) (*Type, error) {
	var b builder
	b.add(old, 0, 1)
	b.resize(lb, extent)
	remake := func(old *Type) (*Type, error) { return Resized(old, lb, extent) }
	return b.finish(derived(CombinerResized, old, remake, addresses(lb, extent)))
}

// Dup returns a type like old, and committed if old is.
func Dup(old *Type) *Type {
	t := old.Clone()
	t.name = ""
	t.recipe = derived(CombinerDup, old, func(old *Type) (*Type, error) { return Dup(old), nil })
	return t
}

// Clone returns a copy of a derived type, with the same recipe, that has a life of its own.
func (t *Type) Clone() *Type {
	return &Type{denseCount: t.denseCount, maxCount: t.maxCount, countLimit: t.countLimit, bounds: t.bounds,
		layout: t.layout, items: t.items, signature: t.signature, basic: t.basic, recipe: t.recipe, name: t.name}
}

func checkCount(count int) error {
	if count < 0 {
		return errs.New(errs.Count, "count %d is negative", count)
	}
	return nil
}

func checkLength(length int) error {
	if length < 0 {
		return errs.New(errs.Arg, "block length %d is negative", length)
	}
	return nil
}
