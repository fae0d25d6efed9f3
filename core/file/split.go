package file

import (
	"gompi/core/errs"
	"gompi/core/request"
	"gompi/core/tolerance"
)

// A split is a split collective access between its two calls.
type split struct {
	request   *request.Request
	direction Direction
	pointer   Pointer
}

// Begin starts a split collective access.
func (f *File) Begin(a Access) error {
	if f.split.request != nil {
		a.Invalid = errs.New(errs.IO, "a split collective access is already active on the file; end it first")
	}
	if a.Buffer.Type != nil {
		a.Buffer.Type.Pin() // no request of the program's shows that it is in use
	}
	r, err := f.Start(a)
	if err == nil {
		f.split = split{r, a.Direction, a.Pointer}
	}
	return err
}

// End completes the split collective access, which must be of the given kind.
func (f *File) End(direction Direction, pointer Pointer) request.Status {
	active := f.split
	if active.request == nil || (active.direction != direction || active.pointer != pointer) && !tolerance.UnendedSplit.Tolerated() {
		return failed(errs.New(errs.IO, "the matching call that begins a split collective access has not been made"))
	}
	f.split = split{}
	return collect(active.request)
}
