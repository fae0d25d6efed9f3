package api

import (
	"errors"

	"gompi/core/comm"
	"gompi/core/errs"
	"gompi/core/group"
	"gompi/core/rma"
	"gompi/core/tolerance"
	"gompi/internal/door"
)

// A raised is an error that knows the object whose handler applies.
type raised struct {
	error
	on any
	// result, if not nil, is what the function returns, though the handler hears of the error.
	result *errs.Class
}

func (r *raised) Unwrap() error { return r.error }

// Raise says on which object an error is raised, unless that is known already. It works behind
// either door. An object without an errs.Scope, nil included, leaves the question open.
func Raise(on any, err error) error {
	if err == nil {
		return nil
	}
	return raiseSlow(on, err)
}

//go:noinline
func raiseSlow(on any, err error) error {
	door.Ordinary(func() {
		_, known := err.(*raised) //nolint:errorlint // only the outermost counts
		if on, ok := answerable(on).(errs.Scoped); ok && !known {
			err = &raised{error: err, on: on}
		}
	})
	return err
}

// answerable returns the session of a group, which has no handler of its own, and otherwise the object.
func answerable(object any) any {
	if g, ok := object.(*group.Group); ok && g != nil {
		if origin, ok := g.Origin().(*comm.Origin); ok {
			return origin.Session
		}
	}
	return object
}

// RaiseInStatus is Raise for a function that completes several requests. The function returns
// MPI_ERR_IN_STATUS, and the handler hears of err, the error of the first request that failed.
//
//go:noinline
func RaiseInStatus(on any, err error) (wrapped error) {
	door.Ordinary(func() { wrapped = &raised{err, on, new(errs.InStatus)} })
	return wrapped
}

// CallErrhandler has the object's handler called. If that returns, the call has succeeded.
func (c *Codes) CallErrhandler(object errs.Scoped, code int) error {
	return &raised{programError{code, c}, object, new(errs.Success)}
}

// Handle returns the object whose handler hears of an error, and the code that the call returns.
func (p *Process) Handle(err error) (on errs.Scoped, result int) {
	on, result = p.ownerless(), p.Codes.Of(err)
	if r, ok := errors.AsType[*raised](err); ok {
		if scoped, ok := r.on.(errs.Scoped); ok {
			on = scoped
		}
		if r.result != nil {
			result = p.Codes.predefined[*r.result]
		}
	}
	switch on.(type) {
	case *comm.Comm, *rma.Window:
		if p.world != nil && p.world.Handler != nil && on.ErrorScope().Handler == nil && tolerance.WorldHandler.Tolerated() {
			on = p.world
		}
	}
	return on, result
}

// ownerless returns the object that takes the errors of no object, which is MPI_COMM_SELF. Until
// MPI 4.0 it was MPI_COMM_WORLD, where most programs still set their only handler.
func (p *Process) ownerless() errs.Scoped {
	switch {
	case p.world == nil:
		return new(p.initialScope())
	case p.Comms.Self.Handler == nil:
		return p.world
	}
	return p.Comms.Self
}

// initialScope has the handler that the launcher was asked for, or none for the default.
func (p *Process) initialScope() errs.Scope {
	switch p.PeekSettings().InitialErrhandler {
	case "mpi_errors_abort":
		return errs.Scope{Handler: errs.Abort}
	case "mpi_errors_return":
		return errs.Scope{Handler: errs.Return}
	}
	return errs.Scope{}
}
