package binding

import (
	"errors"
	"fmt"
	"strings"

	"gompi/capi/abi"
	"gompi/core/comm"
	"gompi/core/errs"
	"gompi/core/rma"
	"gompi/core/tolerance"
	"gompi/internal/door"
	"gompi/internal/mem"
)

// report ends the job, or returns what C must do about the error of a call.
func report(f *frame, err error) door.Outcome {
	name, code := functionName(f), codeOf(err)
	if functions[f.Function()].quiet {
		return door.Outcome(uint32(toolResult(err)))
	}
	remember(code, name, err)
	result, on := code, ownerless()
	if r, ok := errors.AsType[*raised](err); ok {
		if _, ok := r.on.(scoped); ok {
			on = r.on
		}
		if r.result != nil {
			result = *r.result
		}
	}
	on = orWorld(on)
	outcome := door.Outcome(uint32(result))
	switch handler := handlerOf(on); {
	case handler == errs.Return, handler == throwing && handler.Function == 0:
	case handler.Function == 0:
		door.Abort(exitStatus(code), fmt.Sprintf("%s: %s: %v", name, codeName(code), err))
	default:
		f.Handler, f.Object, f.Code = mem.Addr(handler.Function), handleForHandler(on, handler), int32(code)
		if handler.Fortran {
			f.Object = abi.InFortran(f.Object)
		}
		outcome |= door.CallHandler
	}
	return outcome
}

// ownerless returns the object that takes the errors of no object. Until MPI 4.0 that was
// MPI_COMM_WORLD, where most programs still set their only handler.
func ownerless() any {
	if fallbackScope == nil {
		return new(initialScope())
	}
	if self, ok := fallbackScope.(scoped); ok && self.ErrorScope().Handler == nil {
		return comms.find(abi.CommWorld)
	}
	return fallbackScope
}

// orWorld returns the object whose handler hears of an error that is raised on another.
func orWorld(on any) any {
	world := comms.find(abi.CommWorld)
	switch on.(type) {
	case *comm.Comm, *rma.Window:
		if world != nil && world.Handler != nil && on.(scoped).ErrorScope().Handler == nil && tolerance.WorldHandler.Tolerated() {
			return world
		}
	}
	return on
}

func functionName(f *frame) string {
	name := strings.TrimSuffix(functions[f.Function()].name, "_fortran")
	if f.Large() {
		return name + "_c"
	}
	return name
}

// exitStatus is the error's class, as with other libraries, if a shell can tell that from a signal.
func exitStatus(code int) int {
	if class, _ := classOf(code); class > 0 && class < 126 {
		return class
	}
	return 1
}

func handlerOf(on any) *errs.Handler {
	if s, ok := on.(scoped); ok && s.ErrorScope().Handler != nil {
		return s.ErrorScope().Handler
	}
	return errs.AreFatal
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
