package binding

import (
	"gompi/core/comm"
	"gompi/core/datatype"
	"gompi/core/errs"
	"gompi/core/tolerance"
	"gompi/internal/mem"
)

// claim moves position past n bytes of a packed buffer of the given size, and returns their address.
func claim(packed mem.Addr, size int, position integer, n int) (mem.Addr, error) {
	at := position.get()
	switch {
	case size < 0:
		return 0, negative(errs.Arg, "the packed buffer's size", size)
	case at < 0 || at > size:
		return 0, errs.New(errs.Arg, "position %d is outside the packed buffer of %d bytes", at, size)
	case n > size-at:
		return 0, errs.New(errs.Truncate, "the data takes %d bytes, but the packed buffer has %d after position %d", n, size-at, at)
	case n > 0 && !plausible(word(packed)):
		return 0, errs.New(errs.Arg, "the packed buffer's address is %#x", uintptr(packed))
	}
	position.store(at + n)
	return packed.Add(at), nil
}

// fitting returns how many of n bytes to claim where there is so much room.
func fitting(n, room int) int {
	if n > room && room >= 0 && tolerance.ShortPackedBuffer.Tolerated() {
		return room
	}
	return n
}

func mpiPack(data datatype.Buffer, packed mem.Addr, size int, position integer, _ *comm.Comm) error {
	n := fitting(data.Size(), size-position.get())
	dst, err := claim(packed, size, position, n)
	if err == nil {
		data.Pack(dst, n)
	}
	return err
}

func mpiUnpack(packed mem.Addr, size int, position integer, data datatype.Buffer, _ *comm.Comm) error {
	if size == 0 && data.Size() > 0 && tolerance.UnpackOfNothing.Tolerated() {
		return nil
	}
	n := fitting(data.Size(), size-position.get())
	src, err := claim(packed, size, position, n)
	if err == nil {
		data.Unpack(src, n)
	}
	return err
}

func mpiPackSize(count int, t *datatype.Type, _ *comm.Comm) int {
	return ifExact(count*t.Size(), count <= t.MaxCount())
}

func mpiPackExternalSize(representation string, count int, t *datatype.Type) (int, error) {
	switch {
	case representation != "external32" && !tolerance.PackedDatarep.Tolerated():
		return 0, errs.New(errs.UnsupportedDatarep, "the data representation is %q; only \"external32\" can be packed", representation)
	case count > t.MaxCount():
		return 0, errs.New(errs.Count, "count is %d; so many items of %s do not fit in memory", count, t.Label())
	}
	return count * t.ExternalSize(), nil
}

func claimExternal(representation string, data datatype.Buffer, packed mem.Addr, size int, position integer) (mem.Addr, error) {
	n, err := mpiPackExternalSize(representation, data.Count, data.Type)
	if err != nil {
		return 0, err
	}
	return claim(packed, size, position, n)
}

func mpiPackExternal(representation string, data datatype.Buffer, packed mem.Addr, size int, position integer) error {
	dst, err := claimExternal(representation, data, packed, size, position)
	if err == nil {
		data.PackExternal(dst)
	}
	return err
}

func mpiUnpackExternal(representation string, packed mem.Addr, size int, position integer, data datatype.Buffer) error {
	src, err := claimExternal(representation, data, packed, size, position)
	if err == nil {
		data.UnpackExternal(src)
	}
	return err
}
