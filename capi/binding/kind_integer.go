package binding

import (
	"gompi/capi/abi"
	"gompi/core/errs"
	"gompi/core/tolerance"
	"gompi/internal/mem"
)

// The generator gives a converter what the types of its parameters ask for.
type (
	word        = int  // an argument as C passed it: an integer, an address or a handle
	argName     string // the parameter's name in the standard
	length      int    // of an array
	width       bool   // of an integer in the program's memory
	largeCounts bool   // as a binding's first parameter: it was called in its _c form
)

const (
	narrow width = false // int
	wide   width = true  // MPI_Aint, MPI_Count or MPI_Offset
)

// undefined is MPI_UNDEFINED as the bindings see it.
const undefined = -1

//go:noinline
func nullArg(name string) error { return errs.New(errs.Arg, "%s is a null pointer", name) }

//go:noinline
func negative(class errs.Class, name argName, value int) error {
	return errs.New(class, "%s is %d; it must not be negative", string(name), value)
}

func intArg(w word) int { return w }

func flagArg(w word) bool { return w != 0 }

func countFast(w word) (int, bool) { return w, w >= 0 }

func countArg(w word, name argName) (int, error) {
	if w < 0 {
		return 0, negative(errs.Count, name, w)
	}
	return w, nil
}

func lengthArg(w word, name argName) (int, error) {
	if w < 0 {
		return 0, negative(errs.Arg, name, w)
	}
	return w, nil
}

func colorArg(w word) (int, error) {
	switch {
	case w == abi.Undefined:
		return undefined, nil
	case w < 0 && tolerance.NegativeColor.Tolerated():
		return int(uint32(w)), nil
	case w < 0:
		return 0, errs.New(errs.Arg, "color is %d; it must be MPI_UNDEFINED or not negative", w)
	}
	return w, nil
}

func addressArg(w word) mem.Addr { return mem.Addr(w) }

func addressOut(at word, addr mem.Addr) { *mem.At[mem.Addr](mem.Addr(at)) = addr }

func intOut(at word, value int, w width) error { return intRef(at, w).set(value) }

func flagOut(at word, flag bool) {
	var value int32
	if flag {
		value = 1
	}
	*mem.At[int32](mem.Addr(at)) = value
}

// optionalOut stores MPI_UNDEFINED for a value that is negative or does not fit.
func optionalOut(at word, value int, w width) {
	if value < 0 || !w.holds(value) {
		value = abi.Undefined
	}
	intRef(at, w).store(value)
}

func (w width) holds(value int) bool { return w == wide || value == int(int32(value)) }

func (w width) bytes() int {
	if w == wide {
		return 8
	}
	return 4
}

// An integer is one in the program's memory. Where its kind is nullable it may be absent.
type integer struct {
	addr  mem.Addr
	width width
}

func intRef(at word, w width) integer { return integer{mem.Addr(at), w} }

func (i integer) absent() bool { return i.addr == 0 }

func (i integer) get() int {
	if i.width == wide {
		return *mem.At[int](i.addr)
	}
	return int(*mem.At[int32](i.addr))
}

// store is set for a value that is known to fit.
func (i integer) store(value int) {
	switch {
	case i.absent():
	case i.width == wide:
		*mem.At[int](i.addr) = value
	default:
		*mem.At[int32](i.addr) = int32(value)
	}
}

func (i integer) set(value int) error {
	if !i.width.holds(value) {
		return errs.New(errs.ValueTooLarge, "the result, %d, does not fit an int; call the function's _c form", value)
	}
	i.store(value)
	return nil
}
