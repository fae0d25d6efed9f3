package binding

import (
	"gompi/capi/abi"
	"gompi/core/datatype"
	"gompi/core/errs"
	"gompi/core/tolerance"
	"gompi/internal/door"
	"gompi/internal/mem"
)

func committedFast(handle word) (*datatype.Type, bool) {
	t := datatypes.findFast(handle)
	return t, t != nil && t.Committed()
}

func committedArg(handle word) (*datatype.Type, error) {
	t, err := datatypes.arg(handle)
	if err != nil || t.Committed() {
		return t, err
	}
	if resizedFromCommitted(t) && tolerance.UncommittedResized.Tolerated() {
		door.Ordinary(t.Commit)
		return t, nil
	}
	return nil, errs.New(errs.Type, "the datatype (%s) is not committed; call MPI_Type_commit first", t.Label())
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

// No process has memory in its first page, so an address there, or just below, is null or a sentinel.
const firstPage = 4096

func plausible(addr word) bool { return addr >= firstPage }

func bufferFast(addr, count, handle word) (datatype.Buffer, bool) {
	t := datatypes.findFast(handle)
	return datatype.Buffer{Addr: mem.Addr(addr), Count: count, Type: t}, t != nil && t.Takes(count) && plausible(addr)
}

func bufferArg(addr, count, handle word) (datatype.Buffer, error) {
	if b, ok := bufferFast(addr, count, handle); ok {
		return b, nil
	}
	if count < 0 {
		return datatype.Buffer{}, negative(errs.Count, "count", count)
	}
	if count == 0 && handle == abi.DatatypeNull && tolerance.NullTypeOfNothing.Tolerated() {
		return datatype.Bytes(mem.Addr(addr), 0), nil
	}
	if t := datatypes.find(handle); count == 0 && t != nil && !t.Committed() && tolerance.UncommittedNothing.Tolerated() {
		return datatype.Bytes(mem.Addr(addr), 0), nil
	}
	t, err := committedArg(handle)
	if err != nil {
		return datatype.Buffer{}, err
	}
	return checkBuffer(mem.Addr(addr), count, t)
}

// checkBuffer checks an address and a count against a committed datatype.
func checkBuffer(addr mem.Addr, count int, t *datatype.Type) (b datatype.Buffer, err error) {
	switch {
	case count < 0:
		return b, negative(errs.Count, "count", count)
	case count > t.MaxCount():
		return b, errs.New(errs.Count, "count is %d; so many items of %s do not fit in memory", count, t.Label())
	case count == 0 || t.Size() == 0 || plausible(word(addr)):
	case inPlace(addr):
		return b, errs.New(errs.Buffer, "MPI_IN_PLACE is not allowed for this buffer")
	case !plausible(word(addr) + t.TrueLB()): // MPI_BOTTOM needs a datatype with absolute addresses
		return b, errs.New(errs.Buffer, "the buffer's address is %#x, with a count of %d", uintptr(addr), count)
	}
	return datatype.Buffer{Addr: addr, Count: count, Type: t}, nil
}

func inPlace(addr mem.Addr) bool { return word(addr) == abi.InPlace }

// A lazyBuffer has not been checked, because it may be MPI_IN_PLACE or matter only at the root.
type lazyBuffer struct {
	addr     mem.Addr
	count    int
	datatype word
}

func lazyBufferArg(addr, count, handle word) lazyBuffer {
	return lazyBuffer{mem.Addr(addr), count, handle}
}

func (b lazyBuffer) inPlace() bool { return inPlace(b.addr) }

func (b lazyBuffer) check() (datatype.Buffer, error) {
	return bufferArg(word(b.addr), b.count, b.datatype)
}

// operands are the buffers of a reduction. With four words or fewer, Go keeps them in registers.
type operands struct {
	from, to mem.Addr
	count    int
	datatype word
}

func (v operands) send() lazyBuffer { return lazyBuffer{v.from, v.count, v.datatype} }
func (v operands) recv() lazyBuffer { return lazyBuffer{v.to, v.count, v.datatype} }

func operandsArg(send, recv, count, handle word) operands {
	return operands{mem.Addr(send), mem.Addr(recv), count, handle}
}
