package binding

import (
	"math"

	"gompi/capi/abi"
	"gompi/core/datatype"
	"gompi/core/errs"
	"gompi/core/op"
	"gompi/core/tolerance"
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
		return nil, nullArg("user_fn")
	}
	settings, _ := loadSettings()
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

func mpiReduceLocal(buffers operands, o *op.Op) error {
	in, err := buffers.send().check()
	if err != nil {
		return err
	}
	inout, err := checkBuffer(buffers.to, in.Count, in.Type)
	if err != nil {
		return err
	}
	reducer, err := o.Bind(in.Type)
	if err != nil {
		return err
	}
	if in.Addr == inout.Addr && in.Size() > 0 && !tolerance.AliasedBuffers.Tolerated() {
		return errs.New(errs.Buffer, "inbuf and inoutbuf are the same buffer, %#x", uintptr(in.Addr))
	}
	return reducer.Combine(inout.Addr, in.Addr, inout.Addr, in.Count)
}
