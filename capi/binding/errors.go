package binding

import (
	"strings"

	"gompi/capi/abi"
	"gompi/core/api"
	"gompi/core/comm"
	"gompi/core/errs"
	"gompi/core/rma"
	"gompi/core/session"
	"gompi/internal/door"
	"gompi/internal/mem"
)

func init() {
	preparations = append(preparations, func() {
		codes := map[string]int{errs.Errhandler.String(): abi.ErrArg} // in an ABI that predates the class
		for _, constant := range abi.ErrorClasses() {
			codes[constant.Name] = constant.Value
		}
		process.Codes.Define(func(class errs.Class) int {
			if code, ok := codes[class.String()]; ok {
				return code
			}
			return abi.ErrOther
		}, abi.ErrLastcode, abi.MaxErrorString-1)
	})
}

func mpiErrorString(code int, into text) (int, error) {
	description, err := process.Codes.ErrorText(code)
	return into.set(description, abi.MaxErrorString), err
}

// report ends the job, or returns what C must do about the error of a call.
func report(f *frame, err error) door.Outcome {
	if functions[f.Function()].quiet {
		return door.Outcome(uint32(toolResult(err)))
	}
	process.Codes.Remember(functionName(f), err)
	on, result := process.Handle(err)
	outcome := door.Outcome(uint32(result))
	switch handler := errs.HandlerOf(on); {
	case handler == errs.Return, handler == throwing && handler.Function == 0:
	case handler.Function == 0:
		if process.ReachMpiexec() {
			door.LeaveStacksToMpiexec()
		}
		door.Abort(process.Codes.Fatal(functionName(f), err))
	default:
		f.Handler, f.Object, f.Code = mem.Addr(handler.Function), handleForHandler(on, handler), int32(process.Codes.Of(err))
		if handler.Fortran {
			f.Object = abi.InFortran(f.Object)
		}
		outcome |= door.CallHandler
	}
	return outcome
}

func functionName(f *frame) string {
	name := strings.TrimSuffix(functions[f.Function()].name, "_fortran")
	if f.Large() {
		return name + "_c"
	}
	return name
}

// handleForHandler returns the null handle for an object that was freed, or is not yet made.
func handleForHandler(on any, handler *errs.Handler) word {
	if n, ok := namingOf(on); ok {
		return n.handle
	}
	for _, about := range families {
		if about.noun == handler.For {
			return about.null
		}
	}
	return 0
}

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
