package binding

import (
	"strings"

	"gompi/capi/abi"
	"gompi/core/errs"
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
