package binding

import (
	"math"

	"gompi/capi/abi"
	"gompi/core/api"
	"gompi/core/datatype"
	"gompi/core/op"
	"gompi/internal/door"
	"gompi/internal/mem"
)

func mpiOpCreate(large largeCounts, function callback, commutative bool) (*op.Op, error) {
	return createOp(large, userFunction{callback: function}, commutative)
}

// A userFunction is an MPI_User_function.
type userFunction struct {
	callback
	fortran bool

	// The datatype of the last call, so that a run of calls need not leave the direct door.
	datatype *datatype.Type
	handle   word
}

func createOp(large largeCounts, function userFunction, commutative bool) (*op.Op, error) {
	if function.callback == 0 {
		return nil, api.NullPointer("user_fn")
	}
	settings, _ := process.LoadSettings()
	user := op.User{Function: function.reduce, Commutative: commutative, Whole: !settings.OpChunks, Scratch: &scratch}
	if !large {
		user.MaxCount = math.MaxInt32
	}
	return op.New(user), nil
}

// reduce calls the function. The datatype has the handle that the program passed, or a
// borrowed one if it has freed that since it started the reduction.
func (c *userFunction) reduce(in, inout mem.Addr, count int, t *datatype.Type) {
	if t == c.datatype && datatypes.find(c.handle) == t {
		c.reduceAs(c.handle, in, inout, count)
		return
	}
	// The program may have freed its handle, and then the function borrows another.
	door.Ordinary(func() {
		handle, err := datatypes.acquire(t)
		if err != nil {
			door.Abort(1, "calling a user-defined operation: "+err.Error())
		}
		c.datatype, c.handle = t, handle
		c.reduceAs(handle, in, inout, count)
		datatypes.release(handle)
	})
}

func (c *userFunction) reduceAs(handle word, in, inout mem.Addr, count int) {
	if c.fortran {
		handle = abi.InFortran(handle)
	}
	cells := borrowCells()
	c.run(word(in), word(inout), cells.hold(0, count), cells.hold(1, handle))
	cells.giveBack()
}

func mpiOpFree(*op.Op) {}

func mpiOpCommutative(o *op.Op) bool { return o.Commutative() }
