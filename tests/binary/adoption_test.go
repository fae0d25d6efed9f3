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

func TestOpenMPIsProgramsMixMallocAndAllocMem(t *testing.T) {
	const source = `#include "check.h"
int main(void) {
    void *block;
    check_start();
    for (int i = 0; i < 6; i++) {
        OK(MPI_Alloc_mem(i < 3 ? 100 : 1 << 20, MPI_INFO_NULL, &block));
        free(block);
    }
    OK(MPI_Free_mem(calloc(1, 5000)));
    return check_finish();
}`
	need(t, "mpicc.openmpi")
	program := t.TempDir() + "/mix"
	run(t, source, "mpicc.openmpi", "-I../c", "-xc", "/dev/stdin", "-o", program)
	harness.Expect(t, 0, "(checks passed\n){2}", `mpiexec -n 2 "$1"`, program)
	harness.Expect(t, 0, `(?s).*warning: .*MPI_Free_mem is given memory from malloc.*`, `mpiexec --check -n 2 "$1"`, program)
}
