package rules

import (
	"slices"
	"strings"
	"testing"
)

// A package imports only from the layers below its own, and from within its own directory.
var layers = [][]string{
	{"cmd", "tests", "bench", "examples"},
	{"mpi"},
	{"capi"},
	{"core/api"},
	{"core/observe"},
	{"core/watch", "core/check", "core/profile"},
	{"core/session", "core/call"},
	{"core/file", "core/port"},
	{"core/rma"},
	{"core/comm"},
	{"core/coll"},
	{"core/sched"},
	{"core/p2p"},
	{"core/fault"},
	{"core/request", "core/op"},
	{"core/datatype", "core/progress", "core/tool"},
	{"core/group", "core/topo", "core/info", "core/attr"},
	{"core/errs", "core/tolerance"},
	{"fabric", "launch"},
	{"diag"},
	{"shmem", "pmi"},
	{"internal"},
}

// layerOf returns the depth of a package's layer and the directory that puts it there.
func layerOf(path string) (depth int, directory string) {
	for depth, directories := range layers {
		for _, directory := range directories {
			if strings.HasPrefix(path+"/", "gompi/"+directory+"/") {
				return depth, directory
			}
		}
	}
	return -1, ""
}

func TestPackagesImportOnlyFromBelow(t *testing.T) {
	for line := range strings.Lines(runGo(t, "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...")) {
		paths := strings.Fields(line)
		depth, directory := layerOf(paths[0])
		if depth < 0 {
			t.Errorf("%s is in no layer", paths[0])
			continue
		}
		for _, imported := range paths[1:] {
			if below, other := layerOf(imported); below >= 0 && below <= depth && other != directory {
				t.Errorf("%s imports %s, which is not in a layer below it", paths[0], imported)
			}
			if imported == "C" && directory != "capi" && paths[0] != "gompi/mpi/cluster" {
				t.Errorf("%s uses cgo", paths[0])
			}
		}
	}
}

// Whatever the library links is loaded into every rank, and costs it time and memory.
func TestLibraryLinksNothingHeavy(t *testing.T) {
	heavy := []string{"net", "os/exec", "os/signal", "regexp", "encoding/json", "crypto", "text/template", "debug/elf", "testing"}
	modules := []string{"golang.org/x/sys/", "github.com/klauspost/cpuid/"}
	for path := range strings.FieldsSeq(runGo(t, "list", "-deps", "./capi")) {
		first, _, _ := strings.Cut(path, "/")
		foreign := strings.Contains(first, ".") &&
			!slices.ContainsFunc(modules, func(module string) bool { return strings.HasPrefix(path, module) })
		if foreign || slices.Contains(heavy, path) {
			t.Errorf("the library links %s", path)
		}
	}
}
