package binding

import (
	"gompi/capi/abi"
	"gompi/core/api"
	"gompi/core/coll"
	"gompi/core/datatype"
	"gompi/internal/mem"
)

func init() { api.LookUpType = lookUpType }

func lookUpType(handle word) (*datatype.Type, error) {
	if t := datatypes.findFast(handle); t != nil || handle == abi.DatatypeNull {
		return t, nil
	}
	return datatypes.arg(handle)
}

func committedFast(handle word) (*datatype.Type, bool) {
	t := datatypes.findFast(handle)
	return t, t != nil && t.Committed()
}

func committedArg(handle word) (*datatype.Type, error) {
	t, err := lookUpType(handle)
	if err != nil {
		return nil, err
	}
	return t, api.Committed(t)
}

// dataArg converts an address that may be MPI_IN_PLACE.
func dataArg(addr word) mem.Addr {
	if addr == abi.InPlace {
		return coll.InPlace
	}
	return mem.Addr(addr)
}

func bufferFast(addr, count, handle word) (datatype.Buffer, bool) {
	t := datatypes.findFast(handle)
	return datatype.Buffer{Addr: mem.Addr(addr), Count: count, Type: t}, t != nil && t.Takes(count) && api.Plausible(mem.Addr(addr))
}

func bufferArg(addr, count, handle word) (datatype.Buffer, error) {
	return lazyBufferArg(addr, count, handle).Check()
}

// lazyBufferArg is for a buffer that may be MPI_IN_PLACE, or that matters only on some ranks.
func lazyBufferArg(addr, count, handle word) api.Buffer {
	return api.Buffer{Addr: dataArg(addr), Count: count, Type: datatypes.findFast(handle), Handle: handle}
}

func operandsArg(send, recv, count, handle word) (mem.Addr, api.Buffer) {
	return dataArg(send), api.Buffer{Addr: dataArg(recv), Count: count, Type: datatypes.findFast(handle), Handle: handle}
}

// These two are inlined, so their results stay on the stack.

func blocksArg(addr word, counts, displacements unsized, handle word) *api.Blocks {
	return &api.Blocks{Buffer: lazyBufferArg(addr, 0, handle), Varying: true, Counts: counts.Array, Displs: displacements.Array}
}

func typedBlocksArg(addr word, counts, displacements, handles unsized) *api.Blocks {
	handles.Wide = mem.SizeOf[abi.Handle]() == 8
	return &api.Blocks{Buffer: api.Buffer{Addr: dataArg(addr)}, Varying: true, Typed: true,
		Counts: counts.Array, Displs: displacements.Array, Types: handles.Array}
}
