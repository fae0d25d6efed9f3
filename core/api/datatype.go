package api

import (
	"gompi/core/datatype"
	"gompi/core/errs"
	"gompi/core/tolerance"
)

func (p *Process) TypeDup(old *datatype.Type) (*datatype.Type, error) {
	t := datatype.Dup(old)
	t.AllowRecycling()
	if err := p.Attributes.Copy(old, t); err != nil {
		return nil, err
	}
	return t, nil
}

// ReleaseType comes first in MPI_Type_free. If it fails, the datatype must stay.
func (p *Process) ReleaseType(t *datatype.Type) error {
	if t.Predefined() && !tolerance.FreedKind.Tolerated() {
		return errs.New(errs.Type, "the datatype of a Fortran kind is predefined, and cannot be freed")
	}
	return p.Attributes.Clear(t)
}

// ExportType returns a datatype as a query gives it to the program, which must free all but a predefined one.
func ExportType(t *datatype.Type) *datatype.Type {
	if t.Predefined() {
		return t
	}
	return t.Clone()
}

// ElementsSize returns the number of bytes for which MPI_Get_elements gives count.
func ElementsSize(t *datatype.Type, count int) (int, error) {
	if count < 0 {
		return 0, Negative(errs.Count, "count", count)
	}
	size, ok := t.ElementsSize(count)
	if !ok {
		return 0, errs.New(errs.Count, "count is %d; no buffer of %s has so many elements", count, t.Label())
	}
	return size, nil
}
