package binary

import (
	"os"
	"testing"
	"time"

	"gompi/tests/harness"
)

// The tests of other packages build too, while jobs load and compile with these files.
func TestBuildingAgainRewritesNothingInUse(t *testing.T) {
	modified := func(name string) time.Time {
		info, err := os.Stat(harness.Built(t, name))
		if err != nil {
			t.Fatal(err)
		}
		return info.ModTime()
	}
	before := map[string]time.Time{}
	for _, name := range []string{"include/mpi.h", "lib/libgompi_redirect.so", "lib/gompi-providers", "lib/mpich/libgompi_fortran.so"} {
		before[name] = modified(name)
	}
	run(t, "", harness.Root+"/build.sh")
	for name, then := range before {
		if !modified(name).Equal(then) {
			t.Errorf("%s was written again", name)
		}
	}
}
