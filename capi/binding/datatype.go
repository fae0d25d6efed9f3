package binding

import (
	"gompi/capi/abi"
	"gompi/core/api"
	"gompi/core/comm"
	"gompi/core/datatype"
	"gompi/core/errs"
	"gompi/core/tolerance"
	"gompi/internal/mem"
)

func mpiGetAddress(location mem.Addr) int { return int(location) }

func mpiTypeCommit(handle handleRef) error {
	t, err := datatypes.arg(handle.get())
	if err == nil {
		t.Commit()
	}
	return err
}

func mpiTypeDup(old *datatype.Type) (*datatype.Type, error) {
	t := datatype.Dup(old)
	t.AllowRecycling()
	if err := process.Attributes.Copy(old, t); err != nil {
		return nil, err
	}
	return t, nil
}

// mpiTypeFree ends only the handle. Whatever is using the type keeps it alive.
func mpiTypeFree(t *datatype.Type) error {
	if t.Predefined() && !tolerance.FreedKind.Tolerated() {
		return errs.New(errs.Type, "the datatype of a Fortran kind is predefined, and cannot be freed")
	}
	t.Freed = markOf(&datatypes, t)
	if err := process.Attributes.Clear(t); err != nil {
		return err
	}
	recycle(t)
	return nil
}

func mpiTypeSize(t *datatype.Type) int { return t.Size() }

func mpiTypeGetExtent(t *datatype.Type) (lb, extent int) { return t.LB(), t.Extent() }

func mpiTypeGetTrueExtent(t *datatype.Type) (lb, extent int) { return t.TrueLB(), t.TrueExtent() }

func mpiTypeGetName(handle word, into text) (int, error) {
	return nameInto(into, &datatypes, handle, (*datatype.Type).Name)
}

func mpiTypeSetName(t *datatype.Type, name string) { t.SetName(objectName(name)) }

func mpiGetCount(s *abi.Status, t *datatype.Type) int { return ifExact(t.Items(s.Bytes())) }

func mpiGetElements(s *abi.Status, t *datatype.Type) int { return ifExact(t.Elements(s.Bytes())) }

func ifExact(count int, exact bool) int {
	if !exact {
		return undefined
	}
	return count
}

func mpiStatusSetElements(s *abi.Status, t *datatype.Type, count int) error {
	if count < 0 {
		return api.Negative(errs.Count, "count", count)
	}
	size, ok := t.ElementsSize(count)
	if !ok {
		return errs.New(errs.Count, "count is %d; no buffer of %s has so many elements", count, t.Label())
	}
	s.SetHidden(size, s.Cancelled())
	return nil
}

func mpiPack(data datatype.Buffer, packed mem.Addr, size int, position integer, _ *comm.Comm) error {
	return position.update(api.Pack(data, packed, size, position.get()))
}

func mpiUnpack(packed mem.Addr, size int, position integer, data datatype.Buffer, _ *comm.Comm) error {
	return position.update(api.Unpack(packed, size, position.get(), data))
}

func mpiPackExternal(representation string, data datatype.Buffer, packed mem.Addr, size int, position integer) error {
	return position.update(api.PackExternal(representation, data, packed, size, position.get()))
}

func mpiUnpackExternal(representation string, packed mem.Addr, size int, position integer, data datatype.Buffer) error {
	return position.update(api.UnpackExternal(representation, packed, size, position.get(), data))
}
