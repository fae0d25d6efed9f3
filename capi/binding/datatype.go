package binding

import (
	"gompi/capi/abi"
	"gompi/core/datatype"
	"gompi/core/errs"
	"gompi/core/tolerance"
	"gompi/internal/door"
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
	var err error
	if len(attributes) > 0 {
		door.Ordinary(func() { err = copyAttributes(&datatypes, old, t) })
	}
	if err != nil {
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
	if err := deleteAttributes(t); err != nil {
		return err
	}
	recycle(t)
	return nil
}

func mpiTypeSize(t *datatype.Type) int  { return t.Size() }
func mpiTypeSizeX(t *datatype.Type) int { return t.Size() }

func mpiTypeGetExtent(t *datatype.Type) (lb, extent int)  { return t.LB(), t.Extent() }
func mpiTypeGetExtentX(t *datatype.Type) (lb, extent int) { return mpiTypeGetExtent(t) }

func mpiTypeGetTrueExtent(t *datatype.Type) (lb, extent int)  { return t.TrueLB(), t.TrueExtent() }
func mpiTypeGetTrueExtentX(t *datatype.Type) (lb, extent int) { return mpiTypeGetTrueExtent(t) }

func mpiTypeGetName(handle word, into text) (int, error) {
	return nameInto(into, &datatypes, handle, (*datatype.Type).Name)
}

func mpiTypeSetName(t *datatype.Type, name string) { t.SetName(objectName(name)) }

func mpiGetCount(s *abi.Status, t *datatype.Type) int { return ifExact(t.Items(s.Bytes())) }

func mpiGetElements(s *abi.Status, t *datatype.Type) int  { return ifExact(t.Elements(s.Bytes())) }
func mpiGetElementsX(s *abi.Status, t *datatype.Type) int { return mpiGetElements(s, t) }

func ifExact(count int, exact bool) int {
	if !exact {
		return undefined
	}
	return count
}

func mpiStatusSetElements(s *abi.Status, t *datatype.Type, count int) error {
	if count < 0 {
		return negative(errs.Count, "count", count)
	}
	size, ok := t.ElementsSize(count)
	if !ok {
		return errs.New(errs.Count, "count is %d; no buffer of %s has so many elements", count, t.Label())
	}
	s.SetHidden(size, s.Cancelled())
	return nil
}

func mpiStatusSetElementsX(s *abi.Status, t *datatype.Type, count int) error {
	return mpiStatusSetElements(s, t, count)
}
