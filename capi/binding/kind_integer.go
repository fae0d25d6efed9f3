package binding

import (
	"gompi/capi/abi"
	"gompi/core/api"
	"gompi/core/comm"
	"gompi/core/errs"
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

func intArg(w word) int { return w }

func flagArg(w word) bool { return w != 0 }

func countFast(w word) (int, bool) { return w, w >= 0 }

func countArg(w word, name argName) (int, error) {
	if w < 0 {
		return 0, api.Negative(errs.Count, string(name), w)
	}
	return w, nil
}

func lengthArg(w word, name argName) (int, error) {
	if w < 0 {
		return 0, api.Negative(errs.Arg, string(name), w)
	}
	return w, nil
}

func colorArg(w word) (int, error) {
	if w == abi.Undefined {
		return comm.NoColor, nil
	}
	return api.Color(w)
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

// update is store for the result of a call that may have failed.
func (i integer) update(value int, err error) error {
	if err == nil {
		i.store(value)
	}
	return err
}

func (i integer) set(value int) error {
	if !i.width.holds(value) {
		return errs.New(errs.ValueTooLarge, "the result, %d, does not fit an int; call the function's _c form", value)
	}
	i.store(value)
	return nil
}
