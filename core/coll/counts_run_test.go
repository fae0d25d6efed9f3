//go:build !countaccesses

package coll

import (
	"os/exec"
	"testing"
)

// The product has no counters, so the tests of counts_test.go need a build of their own.
func TestCountsOnDescribedMachines(t *testing.T) {
	output, err := exec.Command("go", "test", "-trimpath", "-tags", "countaccesses", "-v", "-run", "TestCounts", ".").CombinedOutput()
	if t.Logf("%s", output); err != nil {
		t.Error(err)
	}
}
