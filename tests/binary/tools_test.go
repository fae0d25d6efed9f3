//go:build tools

// These tests need g++, gdb, libgc, and gcc's OpenMP and AddressSanitizer libraries.

package binary

import (
	"runtime"
	"testing"

	"gompi/tests/harness"
)

func TestExceptionsFromAnErrorHandler(t *testing.T) {
	harness.Expect(t, 0, "caught 100", `"$1"`, harness.Compile(t, "mpicxx", "testdata/throw.cc", "-Wno-unused-parameter"))
}

func TestOpenMP(t *testing.T) {
	harness.Expect(t, 0, passed, `mpiexec -n 2 "$1"`, harness.Compile(t, "mpicc", "testdata/openmp.c", "-fopenmp"))
}

func TestAddressSanitizer(t *testing.T) {
	const sanitize = "-fsanitize=address"
	t.Run("is silent on a correct program", func(t *testing.T) {
		harness.Expect(t, 0, "((seed .*|checks passed)\n)+", `mpiexec -n 2 "$1" 0.5`, harness.Compile(t, "mpicc", "../c/gompi/soak.c", sanitize, "-pthread"))
	})
	t.Run("still reports a fault", func(t *testing.T) {
		harness.Expect(t, 1, `(?s).*MPI_Send: cannot access memory at 0x10000.*AddressSanitizer: SEGV on unknown address 0x0*10000.*`,
			`mpiexec -n 2 "$1" send`, harness.Compile(t, "mpicc", "testdata/mistakes.c", sanitize, "-pthread", "-lm"))
	})
}

func TestBoehmsCollector(t *testing.T) {
	program := harness.Compile(t, "mpicc", "testdata/boehm.c", "-pthread", "-lgc")
	harness.Expect(t, 0, passed, `mpiexec -n 2 "$1" && GOMPI_DIRECT=0 mpiexec -n 2 "$1"`, program)
}

func TestDebugger(t *testing.T) {
	const gdb = "gdb -q -nx -batch "
	t.Run("stops for nothing of the library's", func(t *testing.T) {
		harness.Expect(t, 0, `(?s).*in main .*exited normally.*`,
			`mpiexec -n 1 `+gdb+`-ex 'set breakpoint pending on' -ex 'break PMPI_Finalize' -ex run -ex backtrace -ex continue "$1" : -n 1 "$1"`,
			harness.Compile(t, "mpicc", "testdata/openmp.c", "-fopenmp"))
	})
	program := harness.Compile(t, "mpicc", "testdata/mistakes.c", "-pthread", "-lm")
	t.Run("stops at a bad pointer", func(t *testing.T) {
		const script = `GOMPI_DIRECT=$2 ` + gdb + `-ex run -ex backtrace --args "$1" send`
		harness.Expect(t, 0, `(?s).*SIGSEGV.*api\.Send .*`, script, program, "0")
		if runtime.GOARCH == "amd64" { // the direct door stays on the program's stack
			harness.Expect(t, 0, `(?s).*SIGSEGV.*in send_unmapped .*mistakes.c:\d+.*`, script, program, "1")
		}
	})
}
