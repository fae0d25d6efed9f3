package datatype

import "gompi/core/errs"

// Contiguous returns count items of old.
func Contiguous(count int, old *Type) (*Type, error) {
	if err := checkCount(count); err != nil {
		return nil, err
	}
	b := start(CombinerContiguous, 0, 1, old)
	b.note(count)
	b.shape = old.shape
	b.repeat(0, count, old.Extent())
	return b.finish(old)
}

// Vector returns count blocks of length items of old, whose starts are stride items apart.
func Vector(count, length, stride int, old *Type) (*Type, error) {
	return strided(CombinerVector, count, length, stride, old.Extent(), old)
}

// Hvector is Vector with the stride in bytes.
func Hvector(count, length, stride int, old *Type) (*Type, error) {
	return strided(CombinerHvector, count, length, stride, 1, old)
}

func strided(c Combiner, count, length, stride, unit int, old *Type) (*Type, error) {
	if err := checkCount(count); err != nil {
		return nil, err
	}
	if err := checkLengths(length); err != nil {
		return nil, err
	}
	b := start(c, 0, 3, old)
	b.note(count, length, stride)
	if count > 0 && length > 0 {
		b.shape = old.shape
		b.repeat(0, length, old.Extent())
		if count > 1 {
			b.repeat(0, count, b.mul(stride, unit))
		}
	}
	return b.finish(old)
}

// Indexed returns blocks of old with the given lengths, at displacements counted in items.
func Indexed(lengths, displacements []int, old *Type) (*Type, error) {
	return listed(CombinerIndexed, lengths, displacements, old.Extent(), old)
}

// Hindexed is Indexed with the displacements in bytes.
func Hindexed(lengths, displacements []int, old *Type) (*Type, error) {
	return listed(CombinerHindexed, lengths, displacements, 1, old)
}

// IndexedBlock is Indexed with one length for all blocks.
func IndexedBlock(length int, displacements []int, old *Type) (*Type, error) {
	return listed(CombinerIndexedBlock, []int{length}, displacements, old.Extent(), old)
}

// HindexedBlock is IndexedBlock with the displacements in bytes.
func HindexedBlock(length int, displacements []int, old *Type) (*Type, error) {
	return listed(CombinerHindexedBlock, []int{length}, displacements, 1, old)
}

// listed makes a block at each displacement. A single length serves all of them. The parts are one
// type, once or for each block.
func listed(c Combiner, lengths, displacements []int, unit int, parts ...*Type) (*Type, error) {
	if c != CombinerStruct {
		if t := listedBefore(c, lengths, displacements, parts[0]); t != nil {
			return t, nil
		}
	}
	if err := checkLengths(lengths...); err != nil {
		return nil, err
	}
	b, kept := startList(c, lengths, displacements, parts)
	old := parts[0]
	if len(kept) > 0 && allEqual(lengths) {
		b.shape = old.shape
		if b.repeat(0, lengths[0], old.Extent()); b.scatter(kept, unit) {
			return b.finish(old)
		}
		b.checked, b.shape = checked{}, shape{}
	}
	s := sequenceFor(&b.storage, len(kept))
	b.addBlocks(&s, &old.shape, lengths, kept, unit)
	b.join(&s)
	return b.finish(old)
}

// startList is start for a list of blocks. It also returns the type's own copy of the displacements.
func startList(c Combiner, lengths, displacements []int, parts []*Type) (b builder, kept []int) {
	b = start(c, len(displacements), 1+len(lengths)+len(displacements), parts...)
	b.note(len(displacements))
	b.note(lengths...)
	kept = b.note(displacements...)
	return b, kept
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
	if len(types) > 0 && allEqual(types) {
		return listed(CombinerStruct, lengths, displacements, 1, types...)
	}
	if err := checkLengths(lengths...); err != nil {
		return nil, err
	}
	b, _ := startList(CombinerStruct, lengths, displacements, types)
	s := sequenceFor(&b.storage, len(types))
	for i := 0; i < len(types); i++ {
		if lengths[i] > 0 {
			b.addBlock(&s, &types[i].shape, displacements[i], lengths[i])
		}
		if b.size > 0 {
			i += b.addScalars(&s, lengths[i+1:], displacements[i+1:], types[i+1:])
		}
	}
	b.join(&s)
	t, err := b.finish(nil)
	if err == nil {
		t.describeMembers(lengths, types)
	}
	return t, err
}

// Resized returns old with another lower bound and extent.
func Resized(old *Type, lb, extent int) (*Type, error) {
	b := start(CombinerResized, 0, 2, old)
	b.note(lb, extent)
	b.shape = old.shape
	b.resize(lb, extent)
	return b.finish(old)
}

// Dup returns a type like old, and committed if old is.
func Dup(old *Type) *Type {
	b := start(CombinerDup, 0, 0, old)
	b.shape = old.shape
	t, _ := b.finish(old) // nothing was computed that could overflow
	t.countLimit = old.countLimit
	return t
}

// Clone returns a committed copy of a derived type, with the same recipe, that has a life of its own.
func (t *Type) Clone() *Type {
	t.Pin() // they share its lists
	clone := Type{description: t.description}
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
	if len(lengths) > unrollLimit && surveyOf(lengths, 0).low >= 0 {
		return nil
	}
	for _, length := range lengths {
		if length < 0 {
			return errs.New(errs.Arg, "block length %d is negative", length)
		}
	}
	return nil
}
