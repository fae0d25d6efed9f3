package binary

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"gompi/tests/harness"
)

type vendor struct{ abi, compiler string }

func eachVendor(t *testing.T, test func(*testing.T, vendor)) {
	for _, v := range []vendor{{"mpich", "mpicc.mpich"}, {"openmpi", "mpicc.openmpi"}} {
		t.Run(v.abi, func(t *testing.T) {
			need(t, v.compiler)
			test(t, v)
		})
	}
}

func TestConstantsAndLayoutsMatchTheVendorsHeaders(t *testing.T) {
	eachVendor(t, func(t *testing.T, v vendor) {
		const preamble = "#define OMPI_OMIT_MPI1_COMPAT_DECLS 0\n#include <mpi.h>\n#include <stddef.h>\n"
		names := map[string]bool{}
		header := run(t, preamble, v.compiler, "-E", "-dD", "-xc", "/dev/stdin")
		for _, name := range regexp.MustCompile(`\bMPI_[A-Z0-9_]+\b`).FindAllString(header, -1) {
			names[name] = true
		}
		var claims []string
		values := map[string]string{}
		for _, section := range declared(t).Sections {
			for _, c := range section.Constants {
				value := c.Values[v.abi]
				values[c.Name] = value
				// The versions are the library's own, not its ABI's.
				if names[c.Name] && c.In(v.abi) && value != "variable" && section.Title != "Versions" {
					claim := fmt.Sprintf("(long)%s == (long)%s", c.Name, value)
					if c.C == "MPI_Datatype" { // a vendor's build may leave an optional one out
						claim += " || " + c.Name + " == MPI_DATATYPE_NULL"
					}
					claims = append(claims, claim)
				}
			}
		}
		if len(claims) < 300 {
			t.Errorf("the header has only %d of our constants", len(claims))
		}
		claims = append(claims, "sizeof(MPI_Status) == 4 * "+values["MPI_F_STATUS_SIZE"])
		for _, field := range []string{"SOURCE", "TAG", "ERROR"} {
			claims = append(claims, fmt.Sprintf("offsetof(MPI_Status, MPI_%s) == 4 * %s", field, values["MPI_F_"+field]))
		}
		var program strings.Builder
		for _, claim := range claims {
			fmt.Fprintf(&program, "_Static_assert(%s, %[1]q);\n", claim)
		}
		run(t, preamble+program.String(), v.compiler, "-w", "-fsyntax-only", "-xc", "/dev/stdin")
	})
}

func TestProgramsBuiltForTheVendorsRun(t *testing.T) {
	eachVendor(t, func(t *testing.T, v vendor) {
		// Without -pie, even the addresses of functions are the program's.
		for _, linking := range []string{"-pie", "-no-pie"} {
			program := t.TempDir() + "/vendor"
			run(t, "", v.compiler, linking, "-w", "-I../c", "testdata/vendor.c", "-o", program)
			if out := run(t, "", harness.Built(t, "bin/mpiexec"), "-n", "2", program); strings.Count(out, "checks passed") != 2 {
				t.Errorf("%s: %s", linking, out)
			}
		}
	})
}

func TestCxxProgramsBuiltForTheVendorsRun(t *testing.T) {
	source := harness.Root + "/tests/binary/testdata/vendor.cc"
	eachVendor(t, func(t *testing.T, v vendor) {
		need(t, "g++")
		mpiexec := harness.Built(t, "bin/mpiexec")
		t.Chdir(t.TempDir())
		// The program keeps its own copies of the header's methods to itself, so that ours are the ones that run.
		// It has them all, so that whatever any of them imports must resolve.
		run(t, "", "mpicxx."+v.abi, "-w", "-fvisibility=hidden", "-fkeep-inline-functions", "-Wl,-z,now", source, "-o", "program")
		if out := run(t, "", mpiexec, "-n", "2", "./program"); out != "checks passed\nchecks passed\n" {
			t.Error(out)
		}
	})
}
