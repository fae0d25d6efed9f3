package binary

import (
	"regexp"
	"strings"
	"testing"

	"gompi/tests/harness"
)

func TestHabitsOnTheStandardABI(t *testing.T) { testHabits(t, harness.Built(t, "bin/mpicc")) }

func TestHabitsOnTheVendorsABIs(t *testing.T) {
	eachVendor(t, func(t *testing.T, v vendor) { testHabits(t, v.compiler) })
}

// The program knows what its ABI must tolerate and refuse, and prints the place of each tolerated call.
func testHabits(t *testing.T, compiler string) {
	program := t.TempDir() + "/habits"
	run(t, "", compiler, "-g", "-w", "-I../c", "testdata/habits.c", "-o", program)
	for _, launch := range []string{"mpiexec -n 2", "mpiexec -n 5", "GOMPI_HOSTS=2 mpiexec -n 3"} {
		harness.Expect(t, 0, `((tolerated at .*|checks passed)\n)+`, launch+" $1", program)
	}
	out, err := harness.Shell(t, "mpiexec --check -n 2 $1", program).CombinedOutput()
	places := regexp.MustCompile(`(?m)^tolerated at .*/(.*)`).FindAllStringSubmatch(string(out), -1)
	if strings.Count(string(out), "checks passed") != 2 || places == nil { // the status is 1, for two types that do not match
		t.Fatalf("--check: %v\n%s", err, out)
	}
	for _, place := range places {
		if !regexp.MustCompile(`warning: against the standard: .*\n.*\(` + place[1] + `\)`).Match(out) {
			t.Errorf("--check did not report %s", place[1])
		}
	}
	if t.Failed() {
		t.Log(strings.TrimSpace(string(out)))
	}
}
