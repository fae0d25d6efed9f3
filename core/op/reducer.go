package op

import (
	"gompi/core/datatype"
	"gompi/core/errs"
	"gompi/core/tolerance"
	"gompi/internal/mem"
)

// A Kernel sets dst[i] = left[i] op right[i] for n elements. The arrays need no alignment; dst may
// be either operand, and otherwise overlaps neither.
type Kernel func(dst, left, right mem.Addr, n int)

// Apply calls the kernel. It spares code behind the direct door from naming every kernel.
func (k Kernel) Apply(dst, left, right mem.Addr, n int) {
	k(dst, left, right, n) //door:calls ^gompi/core/op\.fold
}

// A Reducer is an operation bound to a datatype.
type Reducer struct {
	// Kernel is set if the operation is built in and any buffer of the type is a plain array, which
	// starts at the buffer's address, of elements of Width bytes.
	Kernel Kernel
	Width  int

	Op   *Op
	Type *datatype.Type
}

// Bind returns the reducer for a collective or MPI_Reduce_local. A built-in operation accepts a
// derived type whose data is all of one predefined type.
func (o *Op) Bind(t *datatype.Type) (Reducer, error) {
	switch o.code {
	case userDefined:
		return Reducer{Op: o, Type: t}, nil
	case replace, noOp:
		return Reducer{}, errs.New(errs.Op, "%s is only for one-sided accumulation", o.name)
	}
	return o.BindAccumulate(t)
}

// BindAccumulate returns the reducer for one-sided accumulation, which has MPI_REPLACE and
// MPI_NO_OP but no operations of the user's. Those two have no Kernel.
func (o *Op) BindAccumulate(t *datatype.Type) (Reducer, error) {
	if basic := t.Basic(); basic == nil || o.groups&(1<<basic.Group()) == 0 && !o.tolerates(basic) {
		return Reducer{Op: o, Type: t}, o.refusal(t)
	}
	return o.Rebind(t), nil
}

// Rebind is BindAccumulate for a datatype with data that another rank has bound to the operation.
func (o *Op) Rebind(t *datatype.Type) Reducer {
	basic := t.Basic()
	r := Reducer{Op: o, Type: t, Width: basic.Size()}
	if t.Dense() && t.TrueLB() == 0 && basic.Dense() && o.code < replace {
		r.Kernel = kernelFor(o.code, basic)
	}
	return r
}

// tolerates reports whether o takes a predefined type as the C integer that it is stored as.
func (o *Op) tolerates(basic *datatype.Type) bool {
	switch group := basic.Group(); {
	case o.groups&cIntegers == 0 || basic.Format() == datatype.FormatInt128:
	case group == datatype.GroupCharacter:
		return tolerance.CharacterArithmetic.Tolerated()
	case group == datatype.GroupByte:
		return tolerance.ByteArithmetic.Tolerated()
	case group == datatype.GroupFortranInteger && basic.Size() == 4:
		return tolerance.LogicalDefaultInteger.Tolerated()
	case group == datatype.GroupFortranInteger:
		return tolerance.LogicalInteger.Tolerated()
	}
	return false
}

// refusal says why o does not apply to t. It has no objection to a type without data.
func (o *Op) refusal(t *datatype.Type) error {
	switch {
	case o.code == userDefined:
		return errs.New(errs.Op, "one-sided accumulation takes only built-in operations")
	case t.Size() == 0:
		return nil
	case t.Basic() == nil:
		return errs.New(errs.Op, "%s needs data of one predefined type, but %s mixes several; "+
			"define the operation with MPI_Op_create", o.name, t.Label())
	}
	return errs.New(errs.Op, "%s is not defined on %s", o.name, t.Basic().Label())
}

// Commutative reports whether the operands may change places.
func (r Reducer) Commutative() bool { return r.Op.Commutative() }

// Chunkable reports whether a vector may be reduced in pieces of whole items. If not, every Combine
// must be given all of it.
func (r Reducer) Chunkable() bool { return !r.Op.user.Whole }

// Combine sets dst[i] = left[i] op right[i] for count items, each operand being laid out by the
// type; dst may be either of them. Gaps are not touched. It fails only for want of scratch memory,
// which is needed when dst is left and the operation is not commutative.
func (r Reducer) Combine(dst, left, right mem.Addr, count int) error {
	switch size := r.Type.Size(); {
	case r.Kernel != nil && size == r.Width:
		r.Kernel.Apply(dst, left, right, count)
	case count == 0 || size == 0:
	case r.Op.code == userDefined:
		return r.Op.user.combine(dst, left, right, count, r.Type)
	case r.Op.code == replace:
		copyItems(dst, right, count, r.Type)
	case r.Op.code == noOp:
		copyItems(dst, left, count, r.Type)
	default:
		r.combineRuns(dst, left, right, count)
	}
	return nil
}

func copyItems(dst, src mem.Addr, count int, t *datatype.Type) {
	if dst != src {
		from := datatype.Buffer{Addr: src, Count: count, Type: t}
		datatype.Copy(datatype.Buffer{Addr: dst, Count: count, Type: t}, from, from.Size())
	}
}

// combineRuns applies a built-in operation to data with gaps.
func (r Reducer) combineRuns(dst, left, right mem.Addr, count int) {
	basic := r.Type.Basic()
	kernel := kernelFor(r.Op.code, basic)
	if r.Type == basic {
		kernel.Apply(dst, left, right, count)
		return
	}
	var c datatype.Cursor
	c.Reset(datatype.Buffer{Count: count, Type: r.Type})
	for rest := c.Remaining(); rest > 0; {
		offset, n := c.NextElements(basic, rest)
		kernel.Apply(dst+offset, left+offset, right+offset, n)
		rest -= n * r.Width
	}
}

// Accumulate sets target = target op packed for the next size bytes of the cursor's data, which are
// whole elements of Width bytes. The operation is built in, and the cursor's type has the same basic
// type as the reducer's.
func (r Reducer) Accumulate(target *datatype.Cursor, packed mem.Addr, size int) {
	switch {
	case size == 0:
	case r.Op.code == replace:
		target.Unpack(packed, size)
	case r.Op.code == noOp:
		target.Seek(target.Offset() + size)
	default:
		basic := r.Type.Basic()
		kernel := packedKernelFor(r.Op.code, basic)
		for size > 0 {
			done := accumulateSome(kernel, basic, target, packed, size)
			packed, size = packed.Add(done), size-done
		}
	}
}

// accumulateSome takes one long run of the target, or many short ones, and returns their size.
func accumulateSome(kernel Kernel, basic *datatype.Type, target *datatype.Cursor, packed mem.Addr, limit int) int {
	if basic.Dense() {
		if addr, size := target.Stage(limit); size > 0 {
			kernel.Apply(addr, addr, packed, size/basic.Size())
			target.Unstage(size)
			return size
		}
	}
	addr, n := target.NextElements(basic, limit)
	kernel.Apply(addr, addr, packed, n)
	return n * basic.Size()
}
