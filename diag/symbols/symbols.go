package symbols

import (
	"slices"
	"strings"

	"github.com/ianlancetaylor/demangle"

	"gompi/diag"
)

// mostCompiledFrames keeps a stack short. A script's frames follow these, and are all shown.
const mostCompiledFrames = 8

// Namer returns a function that names sites. It reads each file once.
func Namer() diag.Namer {
	r := newResolver()
	return func(site diag.Site) (names []string) {
		for _, frame := range r.stack(site) {
			names = append(names, frame.String())
		}
		return names
	}
}

type resolver struct {
	modules map[[2]string]*module // by path and build ID
	frames  map[diag.Frame][]diag.Frame
}

func newResolver() *resolver {
	return &resolver{modules: map[[2]string]*module{}, frames: map[diag.Frame][]diag.Frame{}}
}

func (r *resolver) stack(site diag.Site) []diag.Frame {
	var compiled, scripted []diag.Frame
	reachedMain := false
	for _, frame := range site.Frames() {
		switch {
		case frame.Module == "":
			scripted = append(scripted, frame)
		case !reachedMain && len(compiled) < mostCompiledFrames:
			resolved := r.resolve(frame)
			compiled = append(compiled, slices.DeleteFunc(slices.Clone(resolved), isGlue)...)
			reachedMain = resolved[len(resolved)-1].Function == "main"
		}
	}
	// cgo wraps a call that passes pointers in a closure, on the same line as the call.
	if len(compiled) > 1 && strings.HasSuffix(compiled[0].File, ".go") && compiled[0].File == compiled[1].File && compiled[0].Line == compiled[1].Line {
		compiled = compiled[1:]
	}
	if n := len(compiled); n > 1 && isFortranStart(compiled[n-1]) {
		compiled = compiled[:n-1]
	}
	return append(compiled[:min(len(compiled), mostCompiledFrames)], slices.DeleteFunc(scripted, isGlue)...)
}

// resolve returns the frames at an address, which are several where functions were inlined.
func (r *resolver) resolve(frame diag.Frame) []diag.Frame {
	if r.frames[frame] == nil {
		r.frames[frame] = r.moduleOf(frame).resolve(frame)
	}
	return r.frames[frame]
}

func (r *resolver) moduleOf(frame diag.Frame) *module {
	key := [2]string{frame.Module, frame.BuildID}
	if r.modules[key] == nil {
		r.modules[key] = readModule(frame.Module, frame.BuildID)
	}
	return r.modules[key]
}

// isGlue reports whether a frame belongs to cgo, to Go's runtime, or to the way Python starts a script.
func isGlue(f diag.Frame) bool {
	return strings.HasPrefix(f.Function, "runtime.") || strings.HasPrefix(f.Function, "_cgo_") ||
		strings.Contains(f.Function, "._Cfunc_") || strings.Contains(f.Function, "._C2func_") ||
		strings.HasPrefix(f.File, "<frozen ") || f.File == "<shim>"
}

// isFortranStart reports whether a frame is the main that gfortran writes to call the program.
func isFortranStart(f diag.Frame) bool {
	extension := strings.ToLower(f.File[strings.LastIndexByte(f.File, '.')+1:])
	return f.Function == "main" && strings.HasPrefix(extension, "f")
}

// demangled leaves out parameters and template arguments, which can fill a screen.
func demangled(symbol string) string {
	return demangle.Filter(symbol, demangle.NoParams, demangle.NoTemplateParams, demangle.NoClones)
}
