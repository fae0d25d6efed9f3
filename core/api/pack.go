package api

import (
	"gompi/core/comm"
	"gompi/core/datatype"
	"gompi/core/errs"
	"gompi/core/tolerance"
	"gompi/internal/door"
	"gompi/internal/mem"
)

// The functions that pack or unpack take a position in the packed buffer, and return the next one.

// checkPacked returns an error unless a packed buffer of the given size has n bytes at a position.
func checkPacked(packed mem.Addr, size, at, n int, how door.Access) error {
	switch {
	case size < 0:
		return Negative(errs.Arg, "the packed buffer's size", size)
	case at < 0 || at > size:
		return errs.New(errs.Arg, "position %d is outside the packed buffer of %d bytes", at, size)
	case n > size-at:
		return errs.New(errs.Truncate, "the data takes %d bytes, but the packed buffer has %d after position %d", n, size-at, at)
	case n > 0 && !Plausible(packed):
		return errs.New(errs.Arg, "the packed buffer's address is %#x", uintptr(packed))
	}
	door.CheckMemory(packed.Add(at), n, how)
	return nil
}

// fitting returns how many of n bytes to move where there is so much room.
func fitting(n, room int) int {
	if n > room && room >= 0 && tolerance.ShortPackedBuffer.Tolerated() {
		return room
	}
	return n
}

func Pack(data datatype.Buffer, packed mem.Addr, size, at int) (int, error) {
	n := fitting(data.Size(), size-at)
	err := checkPacked(packed, size, at, n, door.Writes)
	if err == nil {
		data.Pack(packed.Add(at), n)
	}
	return at + n, err
}

func Unpack(packed mem.Addr, size, at int, data datatype.Buffer) (int, error) {
	if size == 0 && data.Size() > 0 && tolerance.UnpackOfNothing.Tolerated() {
		return at, nil
	}
	n := fitting(data.Size(), size-at)
	err := checkPacked(packed, size, at, n, door.Reads)
	if err == nil {
		data.Unpack(packed.Add(at), n)
	}
	return at + n, err
}

// PackSize returns -1 for a size that no integer holds.
func PackSize(count int, t *datatype.Type, _ *comm.Comm) int {
	if count > t.MaxCount() {
		return -1
	}
	return count * t.Size()
}

func PackExternalSize(representation string, count int, t *datatype.Type) (int, error) {
	switch {
	case representation != "external32" && !tolerance.PackedDatarep.Tolerated():
		return 0, errs.New(errs.UnsupportedDatarep, "the data representation is %q; only \"external32\" can be packed", representation)
	case count > t.MaxCount():
		return 0, errCountTooLarge(count, t)
	}
	return count * t.ExternalSize(), nil
}

func PackExternal(representation string, data datatype.Buffer, packed mem.Addr, size, at int) (int, error) {
	n, err := PackExternalSize(representation, data.Count, data.Type)
	if err = FirstError(err, checkPacked(packed, size, at, n, door.Writes)); err == nil {
		data.PackExternal(packed.Add(at))
	}
	return at + n, err
}

func UnpackExternal(representation string, packed mem.Addr, size, at int, data datatype.Buffer) (int, error) {
	n, err := PackExternalSize(representation, data.Count, data.Type)
	if err = FirstError(err, checkPacked(packed, size, at, n, door.Reads)); err == nil {
		data.UnpackExternal(packed.Add(at))
	}
	return at + n, err
}
