package binary

import (
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gompi/tests/harness"
)

// fortranPrograms are in tests/fortran. Each is a list of sources and flags.
var fortranPrograms = []string{
	"arguments.f90", "strings.f90", "mixed.f90 mixed.o", "spawn.f90", "legacy.f", "callbacks.f90", "f08.f90",
	"callbacks.f90 -fno-pie -no-pie", "f08.f90 -fno-pie -no-pie", // without -pie, even the addresses of functions are the program's
}

func TestFortranPrograms(t *testing.T) {
	need(t, "gfortran")
	t.Run("standard", func(t *testing.T) {
		runFortran(t, harness.Built(t, "bin/mpicc"), []string{harness.Built(t, "bin/mpifort")},
			append(fortranPrograms, "sections.f90", "recent.f90", "recent_f08.f90 mixed.o"))
	})
	eachVendor(t, func(t *testing.T, v vendor) {
		programs := fortranPrograms
		if v.abi == "mpich" {
			programs = append(programs, "sections.f90")
		}
		runFortran(t, v.compiler, []string{"mpifort." + v.abi, "-fallow-argument-mismatch"}, programs)
	})
}

func runFortran(t *testing.T, cc string, fc, programs []string) {
	mpiexec, dir := harness.Built(t, "bin/mpiexec"), t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("../fortran")); err != nil {
		t.Fatal(err)
	}
	t.Chdir(dir)
	run(t, "", cc, "-c", "mixed.c")
	run(t, "", slices.Concat(fc, []string{"-c", "check.f90"})...)
	for _, program := range programs {
		t.Run(program, func(t *testing.T) {
			run(t, "", slices.Concat(fc, strings.Fields(program+" check.o -O1 -o program"))...)
			if out := run(t, "", mpiexec, "--timeout", "120", "-n", "3", "./program"); out != strings.Repeat("checks passed\n", 3) {
				t.Errorf("the output is:\n%s", out)
			}
			if program == "sections.f90" { // the library's copies of sections must not look like buffers that have changed
				run(t, "", mpiexec, "--check-buffering", "--timeout", "120", "-n", "3", "./program")
			}
		})
	}
}

func TestFortranModuleRefusesAMissingArgument(t *testing.T) {
	need(t, "gfortran")
	compiler := exec.CommandContext(t.Context(), harness.Built(t, "bin/mpifort"), "-fsyntax-only", "-ffree-form", "-x", "f95", "-")
	compiler.Stdin = strings.NewReader("use mpi\ncall MPI_Barrier(MPI_COMM_WORLD)\nend\n")
	if out, err := compiler.CombinedOutput(); err == nil || !strings.Contains(string(out), "ierror") {
		t.Errorf("a call without ierror gave %v:\n%s", err, out)
	}
}

// The constants of the vendors' mpif.h are compiled into programs, so the library must agree.
func TestFortranConstantsMatchTheVendorsHeaders(t *testing.T) {
	eachVendor(t, func(t *testing.T, v vendor) {
		theirs, compared := fortranParameters(t, "mpifort."+v.abi), 0
		for _, section := range declared(t).Sections {
			for _, c := range section.Constants {
				want, declared := theirs[c.Name]
				got, err := strconv.ParseInt(c.InFortran(v.abi), 0, 64)
				switch {
				case !declared || err != nil || section.Title == "Versions" || section.Title == "Sizes":
					continue
				case section.Title == "Datatypes" && want == theirs["MPI_DATATYPE_NULL"]: // an optional one
					continue
				case section.Title == "Attribute keys" && v.abi == "mpich" && c.Name != "MPI_KEYVAL_INVALID":
					got++ // abi.FortranKeyvalOffset
				}
				if compared++; got != want {
					t.Errorf("%s is %d, want %d", c.Name, got, want)
				}
			}
		}
		if compared < 200 {
			t.Errorf("only %d constants were compared", compared)
		}
	})
}

func fortranParameters(t *testing.T, compiler string) map[string]int64 {
	t.Helper()
	need(t, "gfortran")
	tree := run(t, "include 'mpif.h'\nend\n", compiler, "-fsyntax-only", "-fdump-fortran-original", "-ffree-form", "-x", "f95", "-")
	parameter := regexp.MustCompile(`symbol: '(mpi_\w+)'.*\n.*INTEGER.*\n.*PARAMETER.*\n\s*value: (-?\d+)`)
	values := map[string]int64{}
	for _, match := range parameter.FindAllStringSubmatch(tree, -1) {
		values[strings.ToUpper(match[1])], _ = strconv.ParseInt(match[2], 10, 64)
	}
	return values
}
