package rules

import (
	"os/exec"
	"strings"
	"testing"

	"gompi/tests/harness"
)

func runGo(t *testing.T, args ...string) string {
	t.Helper()
	harness.DependOnSources(t)
	command := exec.CommandContext(t.Context(), "go", args...)
	var complaints strings.Builder
	command.Dir, command.Stderr = harness.Root, &complaints
	out, err := command.Output()
	if err != nil {
		t.Fatalf("go %s: %v\n%s", strings.Join(args, " "), err, &complaints)
	}
	return string(out)
}
