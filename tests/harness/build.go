package harness

import (
	"cmp"
	"fmt"
	"go/version"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
)

// Root is the absolute path of the project. A test starts two folders below it.
var Root, _ = filepath.Abs("../..")

// Build runs build.sh, once. Packages that are tested at the same time take turns.
var Build = sync.OnceValue(func() error {
	script, err := os.Open(filepath.Join(Root, "build.sh"))
	if err != nil {
		return err
	}
	defer script.Close() //nolint:errcheck // nothing was written
	if err := syscall.Flock(int(script.Fd()), syscall.LOCK_EX); err != nil {
		return err
	}
	return succeed(exec.Command(script.Name()))
})

// Built returns the absolute path of a file in a fresh build tree.
func Built(t *testing.T, name string) string {
	t.Helper()
	DependOnSources(t)
	if err := Build(); err != nil {
		t.Fatal(err)
	}
	return filepath.Join(Root, "build", name)
}

// DependOnSources keeps go test from repeating a cached verdict after any source has changed. It
// knows only of the files and folders that a test opens itself, not of those that a compiler reads.
func DependOnSources(t *testing.T) {
	t.Helper()
	if err := listSources(); err != nil {
		t.Fatal(err)
	}
}

var listSources = sync.OnceValue(func() error {
	return fs.WalkDir(os.DirFS(Root), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && (path == "build" || path == ".git") {
			return fs.SkipDir
		}
		return err
	})
})

// Compile builds a source file with one of the compiler wrappers, and returns the program.
func Compile(t *testing.T, wrapper, source string, flags ...string) string {
	t.Helper()
	DependOnSources(t)
	name := filepath.Base(source)
	program := filepath.Join(t.TempDir(), name[:len(name)-len(filepath.Ext(name))])
	if err := CompileTo(program, wrapper, source, flags...); err != nil {
		t.Fatal(err)
	}
	return program
}

// CompileTo is Compile for a program that several tests share.
func CompileTo(program, wrapper, source string, flags ...string) error {
	if err := Build(); err != nil {
		return err
	}
	usual := []string{"-g", "-Wall", "-Wextra", "-Werror", "-I" + filepath.Join(Root, "tests/c"), source, "-o", program}
	return succeed(exec.Command(filepath.Join(Root, "build/bin", wrapper), append(usual, flags...)...))
}

// CompileFor builds a C program for the library of one ABI, with the header that the library was
// built from, so that no other MPI need be installed. The source must not include mpi.h.
func CompileFor(t *testing.T, abi, source string, flags ...string) string {
	t.Helper()
	header := "capi/c/" + abi + "_gen.h"
	if abi == "standard" {
		header = "include/mpi.h"
	}
	library, program := Libraries(t)[abi], filepath.Join(t.TempDir(), "program")
	usual := []string{"-g", "-Wall", "-Wextra", "-Werror", "-D_GNU_SOURCE", "-pthread", "-include", filepath.Join(Root, header),
		source, library, "-Wl,-rpath," + filepath.Dir(library), "-o", program}
	if err := succeed(exec.Command("gcc", append(usual, flags...)...)); err != nil {
		t.Fatal(err)
	}
	return program
}

func succeed(command *exec.Cmd) error {
	if out, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("%v: %w\n%s", command, err, out)
	}
	return nil
}

// Libraries returns the library of each ABI that Build makes, by the ABI's name.
func Libraries(t *testing.T) map[string]string {
	t.Helper()
	libraries := map[string]string{}
	for abi := range strings.FieldsSeq(cmp.Or(os.Getenv("ABIS"), "standard mpich openmpi")) {
		libraries[abi] = Built(t, filepath.Join("lib", strings.TrimPrefix(abi, "standard"), "libgompi.so"))
	}
	return libraries
}

// HasDirectDoor reports whether the library should have the direct door when this Go builds it. The
// list is kept apart from the build constraints in internal/door, so that a slip in those is noticed.
func HasDirectDoor() bool {
	return runtime.GOARCH == "amd64" && slices.Contains([]string{"go1.26", "go1.27"}, version.Lang(runtime.Version()))
}
