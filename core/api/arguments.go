package api

import (
	"math"

	"gompi/core/attr"
	"gompi/core/errs"
	"gompi/core/tolerance"
	"gompi/internal/mem"
)

// Each language has its own values for MPI_PROC_NULL, MPI_ANY_TAG and the like. It converts those
// that a parameter allows, and passes any other value to the checks in this file.

// NullPointer is the error of an argument that must not be null.
//
//go:noinline
func NullPointer(name string) error { return errs.New(errs.Arg, "%s is a null pointer", name) }

// Negative is the error of an argument that must not be negative.
//
//go:noinline
func Negative(class errs.Class, name string, value int) error {
	return errs.New(class, "%s is %d; it must not be negative", name, value)
}

// CheckRank returns an error unless rank names one of size peers.
func CheckRank(rank, size int) error {
	if uint(rank) >= uint(size) {
		return badRank(rank, size)
	}
	return nil
}

//go:noinline
func badRank(rank, size int) error {
	return errs.New(errs.Rank, "there is no rank %d; the ranks are 0 to %d", rank, size-1)
}

// CheckRoot is CheckRank for the root of a collective.
func CheckRoot(root, size int) error {
	if uint(root) >= uint(size) {
		return errs.New(errs.Root, "the root is %d; the ranks are 0 to %d", root, size-1)
	}
	return nil
}

// CheckTag returns an error unless the tag is a C int that is not negative.
func CheckTag(tag int) error {
	if uint(tag) > math.MaxInt32 {
		return badTag(tag)
	}
	return nil
}

//go:noinline
func badTag(tag int) error {
	if tag < 0 {
		return Negative(errs.Tag, "the tag", tag)
	}
	return errs.New(errs.Tag, "the tag is %d; the largest is %d", tag, math.MaxInt32)
}

// Color checks the color of a split, and returns it as package comm takes it.
func Color(color int) (int, error) {
	if color < 0 && !tolerance.NegativeColor.Tolerated() {
		return 0, errs.New(errs.Arg, "color is %d; it must be MPI_UNDEFINED or not negative", color)
	} else if color < 0 {
		return int(uint32(color)), nil
	}
	return color, nil
}

// CheckKeyval returns an error unless a keyval was made for a kind of object.
func CheckKeyval(key *attr.Keyval, kind attr.Kind) error {
	if key.Kind != kind {
		return errs.New(errs.Keyval, "the attribute key was made for a %s, not a %s", key.Kind.String(), kind.String())
	}
	return nil
}

// Plausible reports whether an address can be that of memory. No process has any in its first page,
// so an address there, or just below, is null or a constant such as MPI_IN_PLACE.
func Plausible(addr mem.Addr) bool {
	const firstPage = 4096
	return int(addr) >= firstPage
}

// FirstError returns the first of two errors that is not nil.
func FirstError(first, second error) error {
	if first != nil {
		return first
	}
	return second
}
