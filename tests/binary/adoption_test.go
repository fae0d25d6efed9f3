package binary

import (
	"testing"

	"gompi/tests/harness"
)

func TestAdoptionUnderDlopenAndDlclose(t *testing.T) {
	plugin, host := harness.Compile(t, "mpicc", "testdata/plugin.c", "-shared", "-fPIC", "-I../c"), t.TempDir()+"/host"
	run(t, "", "gcc", "-DHOST", "-I../c", "-I"+harness.Built(t, "include"), "testdata/plugin.c", "-ldl", "-o", host)
	harness.Expect(t, 0, "(checks passed\n){2}", `mpiexec -n 2 "$1" "$2"`, host, plugin)
}
