package binary

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"gompi/tests/harness"
)

// passed is the output of a program that uses check.h.
const passed = "(checks passed\n)+"

func TestMain(m *testing.M) {
	if err := os.Unsetenv("ABIS"); err != nil { // these tests need them all
		panic(err)
	}
	m.Run()
}

func run(t *testing.T, input string, command ...string) string {
	t.Helper()
	harness.DependOnSources(t)
	process := exec.CommandContext(t.Context(), command[0], command[1:]...)
	process.Stdin = strings.NewReader(input)
	out, err := process.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", strings.Join(command, " "), err, out)
	}
	return string(out)
}

func need(t *testing.T, program string) {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil {
		t.Skipf("%s is not installed", program)
	}
}
