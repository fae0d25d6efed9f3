package binding

import (
	"gompi/internal/door"
	"gompi/internal/mem"
)

// A callback is a function of the program's. It may be null, or a constant such as MPI_COMM_DUP_FN.
type callback mem.Addr

func callbackArg(w word) callback { return callback(w) }

// run calls the function with up to seven arguments and the engine released, and returns its int.
// An argument that is a pointer must point into the program's memory or into cells.
func (c callback) run(args ...word) int {
	var a [7]uintptr
	for i, arg := range args {
		a[i] = uintptr(arg)
	}
	return door.Call(mem.Addr(c), a[0], a[1], a[2], a[3], a[4], a[5], a[6])
}

// call is run for a function that returns an error code.
func (c callback) call(args ...word) error { return process.Codes.Err(c.run(args...)) }

// scratch is memory that C may be given, as Go's stacks may not.
var scratch mem.Arena

// cells are eight zeroed words of scratch memory, for what a callback takes by reference. A narrower
// value lies at the start of its word.
type cells mem.Addr

const cellsSize = 64

func borrowCells() cells {
	addr := scratch.Alloc(cellsSize)
	if addr == 0 {
		door.Abort(1, "there is no memory for the arguments of a callback")
	}
	clear(mem.Bytes(addr, cellsSize))
	return cells(addr)
}

func (c cells) giveBack() { scratch.Free(mem.Addr(c), cellsSize) }

func (c cells) address(i int) word { return word(c) + 8*i }
func (c cells) get(i int) word     { return *mem.At[word](mem.Addr(c.address(i))) }

// hold stores a value and returns its address.
func (c cells) hold(i int, value word) word {
	*mem.At[word](mem.Addr(c.address(i))) = value
	return c.address(i)
}
