//go:build amd64

package rules

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"gompi/tests/harness"
)

// roots returns a pattern for what the direct door calls, and for the stubs that a forked child
// runs, which keep the same rules.
func roots(t *testing.T) *regexp.Regexp {
	source, err := os.ReadFile("../../capi/binding/fork.go")
	if err != nil {
		t.Fatal(err)
	}
	childStubs := strings.Join(regexp.MustCompile(`stub[A-Z]\w+`).FindAllString(string(source), -1), "|")
	return regexp.MustCompile(`^gompi/capi/binding\.(hotStub\w+|observedStub|reportDirect|` + childStubs + `)$`)
}

func TestDirectDoorReachesOnlyHarmlessCode(t *testing.T) {
	if !harness.HasDirectDoor() {
		t.Skip("this release of Go has no direct door")
	}
	for abi, library := range harness.Libraries(t) {
		t.Run(abi, func(t *testing.T) {
			g := walk(load(t, library), roots(t))
			if len(g.roots) < 100 {
				t.Fatalf("only %d functions look like hot stubs; if those were renamed, change the pattern in roots", len(g.roots))
			}
			deepest := g.checkDepth()
			t.Logf("%d functions; the deepest chain takes at most %d bytes:%v", len(g.nodes), deepest.total, deepest)
			for _, fault := range g.faults {
				t.Error(fault)
			}
		})
	}
}

func TestBreachesOfTheDirectDoorsRulesAreFound(t *testing.T) {
	breaches := filepath.Join(t.TempDir(), "breaches")
	runGo(t, "build", "-trimpath", "-buildvcs=false", "-buildmode=pie", "-o", breaches, "./tests/rules/testdata/breaches")
	g := walk(load(t, breaches), regexp.MustCompile(`^main\.stub`))
	g.checkDepth()
	wanted := []string{
		`main\.go:\d+ calls runtime\.(newobject|malloc).*\s+in main\.stubAllocates`,
		`main\.go:\d+ makes an indirect call.*\s+in main\.stubCallsAFuncValue`,
		`these calls recurse.*\s+\S+main\.go:\d+: main\.stubRecurses calls main\.stubRecurses\n`,
		`main\.stubRecursesTooOften may take 4\d{4} bytes`,
		`main\.stubIsDeep may take 3\d{4} bytes.*\s+\d+ main\.stubIsDeep\s+\d+ main\.deeper\s+\d+ main\.deepest`,
	}
	faults := strings.Join(g.faults, "\n")
	for _, want := range wanted {
		if !regexp.MustCompile(want).MatchString(faults) {
			t.Errorf("no fault matches %q in:\n%s", want, faults)
		}
	}
	if len(g.faults) != len(wanted) {
		t.Errorf("want %d faults, and not:\n%s", len(wanted), faults)
	}
}
