package binding

import (
	"fmt"
	"runtime"
	"slices"
	"strings"

	"gompi/capi/abi"
	"gompi/core/api"
	"gompi/core/progress"
	"gompi/internal/door"
)

type frame = door.Frame

// A function is what the generator records about each.
type function struct {
	name  string
	quiet bool // its errors are returned without a handler
}

// numberOf returns the index of a function in functions and stubs.
func numberOf(name string) int {
	return slices.IndexFunc(functions[:], func(f function) bool { return f.name == name })
}

// Enter is the ordinary door.
func Enter(f *door.Frame) door.Outcome {
	prepareOnce()
	door.Collect()
	if process.Phase == api.Running && layouts[f.Function()].seesOutside {
		tick(progress.Heavy)
	}
	if err := stubs[f.Function()](f); err != nil {
		return report(f, err)
	}
	return 0
}

// stubs is set by generated code. C takes the direct door only for the hot ones.
var stubs []func(*frame) error

// reportDirect follows a stub that failed behind the direct door, and so holds nothing any more.
func reportDirect(f *door.Frame) (outcome door.Outcome) {
	door.Ordinary(func() {
		outcome = report(f, f.Failure)
		door.Collect()
	})
	return outcome
}

// preparations run at the first call, not at load, which a program that never calls MPI also pays for.
var preparations []func()

func prepareOnce() {
	for _, prepare := range preparations {
		prepare()
	}
	preparations = nil
}

// EndOnPanic, when deferred, ends the job with one line in place of Go's stacks.
func EndOnPanic() {
	cause := recover() // this function is the deferred one
	if cause == nil {
		return
	}
	name := "background progress"
	if f := door.Current(); f.Function() < len(functions) {
		name = functionName(f)
	}
	door.Abort(abi.ErrIntern, fmt.Sprintf("%s: MPI_ERR_INTERN: %v, at %s. Unless the program has overwritten "+
		"memory that is not its own, this is a bug in gompi; please report it.", name, cause, panicSite()))
}

func panicSite() string {
	const ownFrames = 3
	callers := make([]uintptr, 16)
	frames := runtime.CallersFrames(callers[:runtime.Callers(ownFrames, callers)])
	for {
		if frame, more := frames.Next(); !more || !strings.HasPrefix(frame.Function, "runtime.") {
			return fmt.Sprintf("%s:%d", frame.File, frame.Line)
		}
	}
}
