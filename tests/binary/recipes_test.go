//go:build tools

// These tests run the recipes of docs/other-tools.md. They need valgrind, perf, gdb and AddressSanitizer.

package binary

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gompi/tests/harness"
)

// recipe returns the block of the manual that holds some text, after a command that makes the source $1 its prog.c.
func recipe(t *testing.T, holding string) string {
	t.Helper()
	page, err := os.ReadFile("../../docs/other-tools.md")
	for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(string(page), -1) {
		if strings.Contains(block[1], holding) {
			return `cp "$1" prog.c; ` + block[1]
		}
	}
	t.Fatalf("the manual has no recipe with %q (%v)", holding, err)
	return ""
}

func source(name string) string { return filepath.Join(harness.Root, "tests/binary/testdata", name) }

// lineOf returns a pattern for the place at which buffers.c makes a mistake.
func lineOf(t *testing.T, mistake string) string {
	t.Helper()
	text, err := os.ReadFile(source("buffers.c"))
	before, _, found := strings.Cut(string(text), "/* "+mistake+" */")
	if !found {
		t.Fatalf("buffers.c has no mistake %s (%v)", mistake, err)
	}
	return fmt.Sprintf(`\b%s \(?\S*\.c:%d\b`, mistake, strings.Count(before, "\n")+1)
}

// read_file comes last, because valgrind takes whatever the kernel has written to be valid memory from then on.
var overruns = strings.Fields("receive send long_recv strided freed_before_wait freed_before_start gather allreduce alltoallv get expose pack attach read_file")

func TestRecipeForAddressSanitizer(t *testing.T) {
	harness.Expect(t, 0, "", "export MISTAKES=none; "+recipe(t, "-fsanitize"), source("buffers.c"))
	program := harness.Compile(t, "mpicc", "testdata/buffers.c", "-fsanitize=address")
	for _, mistake := range overruns {
		harness.Expect(t, 1, `(?s).*ERROR: AddressSanitizer: heap-.*in `+lineOf(t, mistake)+`.*`, `MISTAKES=$2 mpiexec -n 2 "$1"`, program, mistake)
	}
}

func TestRecipeForValgrind(t *testing.T) {
	script := "export MISTAKES=$2; " + recipe(t, "valgrind -q")
	t.Run("a correct program", func(t *testing.T) {
		t.Parallel()
		harness.Expect(t, 0, "", script, source("buffers.c"), "none")
	})
	t.Run("mistakes", func(t *testing.T) {
		t.Parallel()
		mistakes, pattern := append(slices.Clone(overruns), "uninitialized", "beyond_the_message"), "(?s).*"
		for _, mistake := range mistakes {
			pattern += lineOf(t, mistake) + ".*"
		}
		harness.Expect(t, 1, pattern, script, source("buffers.c"), strings.Join(mistakes, " "))
	})
}

func TestRecipeForPerf(t *testing.T) {
	harness.Expect(t, 0, `(?s).*\n +([6-9]\d|100)\.\d+% [^\n]* main\b.*`, recipe(t, "perf record"), source("phases.c"))
}

func TestRecipesForGDB(t *testing.T) {
	const build = `mpicc -g "$1" -o prog; `
	t.Run("one rank", func(t *testing.T) {
		harness.Expect(t, 0, `(?s).*in exchange .*in main .*exited normally.*`,
			build+`printf '%s\n' 'set breakpoint pending on' 'tbreak PMPI_Sendrecv' run backtrace continue quit | { `+recipe(t, "gdb -q ./prog")+"}", source("phases.c"))
	})
	t.Run("a crash", func(t *testing.T) {
		harness.Expect(t, 0, `(?s).*SIGSEGV.*in crash .*in main .*`, build+"export THEN=crash; "+recipe(t, "-ex run")+"true", source("phases.c"))
	})
	for _, call := range []string{"sleep", "split"} {
		t.Run("a running job/"+call, func(t *testing.T) {
			harness.Expect(t, 0, `(?s).*in linger .*in main .*`, build+`
				coproc { THEN=$2 exec mpiexec -n 2 ./prog; }
				MPIEXEC_PID=$COPROC_PID
				read -r <&"${COPROC[0]}"
				`+recipe(t, "MPIR_proctable")+`
				echo >&"${COPROC[1]}"; wait $MPIEXEC_PID`, source("phases.c"), call)
		})
	}
}
