package datatype

import "gompi/core/errs"

// Unspecified stands for MPI_UNDEFINED as a precision or a range. No C int has its value.
const Unspecified = -1 << 40

// realKinds and integerKinds are gfortran's, in the order in which it selects them.
var (
	realKinds = [...]struct {
		precision, exponentRange int
		real, complex            *Type
	}{
		{6, 37, Real4, Complex8},
		{15, 307, Real8, Complex16},
		{longDoubleDigits, 4931, LongDouble, CLongDoubleComplex},
		{33, 4931, Real16, Complex32},
	}
	integerKinds = [...]struct {
		exponentRange int
		integer       *Type
	}{{2, Integer1}, {4, Integer2}, {9, Integer4}, {18, Integer8}, {38, Integer16}}
)

// SelectKind returns a new predefined type for the kind that SELECTED_INT_KIND or SELECTED_REAL_KIND
// gives. Integers have no precision.
func SelectKind(class Class, precision, exponentRange int) (*Type, error) {
	if class == ClassInteger {
		return selectInteger(exponentRange)
	}
	if precision == Unspecified && exponentRange == Unspecified {
		return nil, errs.New(errs.Arg, "the precision and the range are both MPI_UNDEFINED; give at least one")
	}
	for _, kind := range realKinds {
		switch {
		case precision > kind.precision || exponentRange > kind.exponentRange:
		case class == ClassComplex:
			return kind.complex.selected(CombinerF90Complex, precision, exponentRange), nil
		default:
			return kind.real.selected(CombinerF90Real, precision, exponentRange), nil
		}
	}
	return nil, errs.New(errs.Arg, "no real kind has precision %d and range %d; the greatest are 33 and 4931",
		max(precision, 0), max(exponentRange, 0))
}

func selectInteger(exponentRange int) (*Type, error) {
	for _, kind := range integerKinds {
		if exponentRange <= kind.exponentRange {
			return kind.integer.selected(CombinerF90Integer, exponentRange), nil
		}
	}
	return nil, errs.New(errs.Arg, "no integer kind has range %d; the greatest is 38", exponentRange)
}

// selected returns an unnamed predefined type that is stored, reduced and matched as t is.
func (t *Type) selected(combiner Combiner, arguments ...int) *Type {
	like := t.Clone()
	like.basic, like.traits, like.name = like, t.traits, ""
	like.origin = origin{combiner: combiner, arguments: arguments}
	return like
}

// A Class is a family of Fortran's numeric types.
type Class int

// The classes.
const (
	ClassInteger Class = iota
	ClassReal
	ClassComplex
)

var sized = [...][]*Type{
	ClassInteger: {Integer1, Integer2, Integer4, Integer8, Integer16},
	ClassReal:    {Real2, Real4, Real8, Real16},
	ClassComplex: {Complex4, Complex8, Complex16, Complex32},
}

// MatchSize returns the named type of a class that has the given size.
func MatchSize(class Class, size int) (*Type, error) {
	types := sized[class]
	for _, t := range types {
		if t.size == size {
			return t, nil
		}
	}
	return nil, errs.New(errs.Arg, "no type of that class has %d bytes; the sizes are the powers of two from %d to %d",
		size, types[0].size, types[len(types)-1].size)
}

// ValueIndex returns the predefined pair of a value and an index, or nil if there is none.
func ValueIndex(value, index *Type) *Type {
	for _, t := range named {
		if t.value == value && t.index == index {
			return t
		}
	}
	return nil
}
