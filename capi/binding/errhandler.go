package binding

import (
	"gompi/capi/abi"
	"gompi/core/comm"
	"gompi/core/errs"
	"gompi/core/session"
)

var errhandlers = objectsOf[errs.Handler](errhandlerFamily)

func init() {
	preparations = append(preparations, func() {
		errhandlers.define(abi.ErrorsAreFatal, errs.AreFatal)
		errhandlers.define(abi.ErrorsAbort, errs.Abort)
		errhandlers.define(abi.ErrorsReturn, errs.Return)
	})
}

// initialScope has the handler that the launcher was asked for, or none for the default.
func initialScope() errs.Scope {
	switch peekSettings().InitialErrhandler {
	case "mpi_errors_abort":
		return errs.Scope{Handler: errs.Abort}
	case "mpi_errors_return":
		return errs.Scope{Handler: errs.Return}
	}
	return errs.Scope{}
}

func newErrhandler(function callback, f family) (*errs.Handler, error) {
	if function == 0 {
		return nil, nullArg("the handler's function")
	}
	return &errs.Handler{Function: uintptr(function), For: families[f].noun}, nil
}

func mpiCommCreateErrhandler(f callback) (*errs.Handler, error) { return newErrhandler(f, commFamily) }
func mpiFileCreateErrhandler(f callback) (*errs.Handler, error) { return newErrhandler(f, fileFamily) }
func mpiWinCreateErrhandler(f callback) (*errs.Handler, error)  { return newErrhandler(f, windowFamily) }

func mpiSessionCreateErrhandler(f callback) (*errs.Handler, error) {
	return newErrhandler(f, sessionFamily)
}

// The objects that use the handler keep it.
func mpiErrhandlerFree(h *errs.Handler) { h.Freed = markOf(&errhandlers, h) }

func mpiCommSetErrhandler(c *comm.Comm, h *errs.Handler) error {
	return setErrhandler(c, commFamily, h)
}
func mpiCommGetErrhandler(c *comm.Comm) *errs.Handler    { return handlerOf(c) }
func mpiCommCallErrhandler(c *comm.Comm, code int) error { return callErrhandler(c, code) }

func mpiSessionSetErrhandler(s *session.Session, h *errs.Handler) error {
	return setErrhandler(s, sessionFamily, h)
}

func mpiSessionGetErrhandler(s *session.Session) *errs.Handler    { return handlerOf(s) }
func mpiSessionCallErrhandler(s *session.Session, code int) error { return callErrhandler(s, code) }

// setErrhandler gives a handler to an object of the family f.
func setErrhandler(object scoped, f family, handler *errs.Handler) error {
	if noun := families[f].noun; handler.For != "" && handler.For != noun {
		return errs.New(errs.Errhandler, "the error handler was made for a %s, not a %s", handler.For, noun)
	}
	object.ErrorScope().Handler = handler
	return nil
}

// callErrhandler has the object's handler called. If that returns, the call has succeeded.
func callErrhandler(object scoped, code int) error {
	return &raised{programError(code), object, new(abi.Success)}
}
