package api

import (
	"math/bits"

	"gompi/core/coll"
	"gompi/core/datatype"
	"gompi/core/errs"
	"gompi/core/tolerance"
	"gompi/internal/door"
	"gompi/internal/mem"
)

// A Buffer is a buffer as the program gave it. It has not been checked, because it may be
// coll.InPlace or matter only at the root. With four words, Go keeps it in registers.
type Buffer struct {
	Addr  mem.Addr
	Count int
	Type  *datatype.Type
	// Handle stands for the datatype if Type is nil. It is looked up only if the buffer matters.
	Handle int
}

// LookUpType is set by a language that names datatypes by handles. It returns nil for the null handle.
var LookUpType = func(int) (*datatype.Type, error) { return nil, nil }

func typeOf(known *datatype.Type, handle int) (*datatype.Type, error) {
	if known != nil {
		return known, nil
	}
	return LookUpType(handle) //door:calls binding\.lookUpType$
}

// Committed returns an error unless a datatype may be used to communicate.
func Committed(t *datatype.Type) error {
	switch {
	case t == nil:
		return errs.New(errs.Type, "the datatype is MPI_DATATYPE_NULL")
	case t.Committed():
	case resizedFromCommitted(t) && tolerance.UncommittedResized.Tolerated():
		door.Ordinary(t.Commit)
	default:
		return errs.New(errs.Type, "the datatype (%s) is not committed; call MPI_Type_commit first", t.Label())
	}
	return nil
}

func committedType(known *datatype.Type, handle int) (*datatype.Type, error) {
	t, err := typeOf(known, handle)
	if err != nil {
		return nil, err
	}
	return t, Committed(t)
}

func resizedFromCommitted(t *datatype.Type) (is bool) {
	door.Ordinary(func() {
		for !t.Committed() && t.Recipe().Combiner == datatype.CombinerResized {
			t = t.Recipe().Types[0]
		}
		is = t.Committed()
	})
	return is
}

// Ordinary reports whether the buffer is plainly valid. It is the fast path of Check, and is inlined.
func (b Buffer) Ordinary() bool { return b.Type != nil && b.Type.Takes(b.Count) && Plausible(b.Addr) }

// Check returns the buffer if it is valid. coll.InPlace is not.
func (b Buffer) Check() (datatype.Buffer, error) {
	if b.Ordinary() {
		return datatype.Buffer{Addr: b.Addr, Count: b.Count, Type: b.Type}, nil
	}
	if b.Count < 0 {
		return datatype.Buffer{}, Negative(errs.Count, "count", b.Count)
	}
	t, err := typeOf(b.Type, b.Handle)
	if err == nil && b.Count == 0 && (t == nil && tolerance.NullTypeOfNothing.Tolerated() ||
		t != nil && !t.Committed() && tolerance.UncommittedNothing.Tolerated()) {
		return datatype.Bytes(b.Addr, 0), nil
	}
	if err == nil {
		err = Committed(t)
	}
	if err != nil {
		return datatype.Buffer{}, err
	}
	return checkMemory(b.Addr, b.Count, t)
}

// checkOrInPlace leaves it to package coll to say whether MPI_IN_PLACE is allowed.
func (b Buffer) checkOrInPlace() (datatype.Buffer, error) {
	if b.Addr == coll.InPlace {
		return datatype.Buffer{Addr: coll.InPlace}, nil
	}
	return b.Check()
}

// checkMemory checks an address and a count that is not negative against a committed datatype.
func checkMemory(addr mem.Addr, count int, t *datatype.Type) (b datatype.Buffer, err error) {
	switch {
	case count > t.MaxCount():
		return b, errCountTooLarge(count, t)
	case count == 0 || t.Size() == 0 || Plausible(addr):
	case addr == coll.InPlace:
		return b, errs.New(errs.Buffer, "MPI_IN_PLACE is not allowed for this buffer")
	case !Plausible(addr.Add(t.TrueLB())): // MPI_BOTTOM needs a datatype with absolute addresses
		return b, errs.New(errs.Buffer, "the buffer's address is %#x, with a count of %d", uintptr(addr), count)
	}
	return datatype.Buffer{Addr: addr, Count: count, Type: t}, nil
}

func errCountTooLarge(count int, t *datatype.Type) error {
	return errs.New(errs.Count, "count is %d; so many items of %s do not fit in memory", count, t.Label())
}

// An Array is an array of integers whose length follows from other arguments, such as the size of a
// communicator. A language whose arrays know their length checks that itself.
type Array struct {
	Addr mem.Addr
	Wide bool   // its entries have 64 bits, and not 32
	Name string // of the parameter
}

// Check returns an error if the array cannot have n entries.
func (a Array) Check(n int) error {
	if a.Addr == 0 && n > 0 {
		return NullPointer(a.Name)
	}
	return nil
}

// View returns the first n entries, once they have been checked.
func (a Array) View(n int) coll.Ints {
	if a.Wide {
		return coll.Wide(mem.Slice[int](a.Addr, n))
	}
	return coll.Narrow(mem.Slice[int32](a.Addr, n))
}

func (a Array) negativeAt(i, count int) error {
	return errs.New(errs.Count, "%s[%d] is %d; it must not be negative", a.Name, i, count)
}

// Blocks is a buffer with a block for each peer, as the program gave it.
type Blocks struct {
	Buffer
	// Varying marks the v and w forms, in which Counts and Displs replace Count.
	// Typed marks the w form, in which the handles in Types replace Type.
	Varying, Typed        bool
	Counts, Displs, Types Array
}

// Check describes n blocks in into. A w form keeps its datatypes in room.
func (b *Blocks) Check(into *coll.Blocks, n int, room *[]*datatype.Type) (err error) {
	if b.Addr == coll.InPlace {
		into.Addr = coll.InPlace
		return nil
	}
	if !b.Varying {
		return b.checkEqual(into, n)
	}
	if err = FirstError(b.Counts.Check(n), b.Displs.Check(n)); err != nil {
		return err
	}
	into.Addr, into.Counts, into.Displs = b.Addr, b.Counts.View(n), b.Displs.View(n)
	if b.Typed {
		err = b.checkTypes(into, n, room)
	} else {
		into.Type, err = committedType(b.Type, b.Handle)
	}
	for i := 0; i < n && err == nil; i++ {
		block := into.Block(i)
		if block.Count < 0 {
			return b.Counts.negativeAt(i, block.Count)
		}
		_, err = checkMemory(block.Addr, block.Count, block.Type)
	}
	return err
}

func (b *Blocks) checkEqual(into *coll.Blocks, n int) error {
	if n == 0 {
		b.Count = min(b.Count, 0)
	}
	first, err := b.Buffer.Check()
	if err == nil {
		into.Addr, into.Count, into.Type = first.Addr, first.Count, first.Type
		_, err = itemsIn(first, n)
	}
	return err
}

// checkTypes ignores the datatype of an empty block, for which programs pass anything.
func (b *Blocks) checkTypes(into *coll.Blocks, n int, room *[]*datatype.Type) (err error) {
	if err = b.Types.Check(n); err != nil {
		return err
	}
	if len(*room) < n {
		*room = door.Make[*datatype.Type](n)
	}
	into.Types = (*room)[:n]
	handles := b.Types.View(n)
	for i := 0; i < n && err == nil; i++ {
		if into.Types[i] = datatype.Byte; into.Counts.At(i) != 0 {
			into.Types[i], err = committedType(nil, handles.At(i))
		}
	}
	return err
}

// itemsIn returns the number of items in n blocks like the first.
func itemsIn(first datatype.Buffer, n int) (int, error) {
	if high, total := bits.Mul(uint(first.Count), uint(n)); high == 0 && total <= uint(first.Type.MaxCount()) {
		return int(total), nil
	}
	return 0, errTooManyItems(first.Type)
}

func errTooManyItems(t *datatype.Type) error {
	return errs.New(errs.Count, "the blocks together have more items of %s than fit in memory", t.Label())
}
