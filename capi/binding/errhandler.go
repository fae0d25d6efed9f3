package binding

import (
	"gompi/capi/abi"
	"gompi/core/api"
	"gompi/core/comm"
	"gompi/core/errs"
	"gompi/core/rma"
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

func newErrhandler(function callback, f family) (*errs.Handler, error) {
	if function == 0 {
		return nil, api.NullPointer("the handler's function")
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
func mpiFileSetErrhandler(f errs.Scoped, h *errs.Handler) error {
	return setErrhandler(f, fileFamily, h)
}
func mpiWinSetErrhandler(w *rma.Window, h *errs.Handler) error {
	return setErrhandler(w, windowFamily, h)
}

func mpiSessionSetErrhandler(s *session.Session, h *errs.Handler) error {
	return setErrhandler(s, sessionFamily, h)
}

func setErrhandler(object errs.Scoped, f family, h *errs.Handler) error {
	return errs.SetHandler(object, families[f].noun, h)
}

// These two also serve files, sessions and windows.
func mpiCommGetErrhandler(object errs.Scoped) *errs.Handler { return errs.HandlerOf(object) }

func mpiCommCallErrhandler(object errs.Scoped, code int) error {
	return process.Codes.CallErrhandler(object, code)
}
