package request

import (
	"gompi/core/errs"
	"gompi/core/progress"
	"gompi/internal/door"
)

// Callbacks are the user's side of a generalized request. Each may call MPI.
type Callbacks struct {
	// Query returns the status of the operation, with the callback's own error in it.
	Query  func() Status
	Free   func() error
	Cancel func(complete bool) error
}

// Generalized is a request whose operation the user runs.
type Generalized struct {
	Request
	callbacks Callbacks
	freeErr   error
}

// NewGeneralized returns a pending request.
func NewGeneralized(engine *progress.Loop, callbacks Callbacks) *Generalized {
	g := &Generalized{callbacks: callbacks}
	g.Init(engine, g)
	g.users = true
	return g
}

// Declare marks the operation complete. If the request was freed, it returns the error of Free.
func (g *Generalized) Declare() error {
	if !g.Pending() {
		return errs.New(errs.Request, "the request is already complete")
	}
	g.Complete()
	return g.freeErr
}

// Query sets the status of a request that is done. The standard has it asked anew for each look.
func (g *Generalized) Query() {
	door.Ordinary(func() { g.Status = g.callbacks.Query() })
}

// FreeErr returns the error of Free, once the request has been released.
func (g *Generalized) FreeErr() error { return g.freeErr }

// Start is never called: a generalized request is not persistent.
func (*Generalized) Start() error { return nil }

// Cancel tells the user, whether or not the operation is complete.
func (g *Generalized) Cancel() (err error) {
	door.Ordinary(func() { err = g.callbacks.Cancel(g.Done()) })
	return err
}

// Release is for Request.
func (g *Generalized) Release() {
	door.Ordinary(func() { g.freeErr = g.callbacks.Free() })
}
