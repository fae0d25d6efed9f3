package tree

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"gompi/internal/descriptor"
)

// Prefix is the command that runs a program on gompi under another launcher. It is the same program
// as mpiexec, under a name that no other MPI claims.
const Prefix = "gompi-exec"

// FindFromLibrary returns the tree in whose lib, or a folder of it, the running library lies. A Go
// program has the engine in its own file, and gets the first tree on its PATH.
func FindFromLibrary() (Tree, error) {
	library, err := ownFile()
	if err != nil {
		return "", err
	}
	parent := filepath.Dir(filepath.Dir(library))
	trees := []Tree{Tree(parent), Tree(filepath.Dir(parent))}
	if program, _ := os.Executable(); program == library {
		for _, bin := range filepath.SplitList(os.Getenv("PATH")) {
			trees = append(trees, Tree(filepath.Dir(filepath.Clean(bin))))
		}
	}
	for _, t := range trees {
		if _, err := os.Stat(t.Bin(Prefix)); err == nil {
			return t, nil
		}
	}
	return "", fmt.Errorf("bin/%s is not installed beside %s; start the program with mpiexec", Prefix, library)
}

// ownFile returns the path of the file that holds this code.
func ownFile() (string, error) {
	code, _, _, _ := runtime.Caller(0)
	for line := range strings.Lines(descriptor.ReadFile("/proc/self/maps")) {
		var start, end uintptr
		if _, err := fmt.Sscanf(line, "%x-%x", &start, &end); err == nil && start <= code && code < end {
			_, path, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "/")
			return "/" + path, nil
		}
	}
	return "", fmt.Errorf("address %#x is not in /proc/self/maps", code)
}
