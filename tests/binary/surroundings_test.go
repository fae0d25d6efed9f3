package binary

import (
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"testing"

	"gompi/tests/harness"
)

func TestJobsAmongTheirSurroundings(t *testing.T) {
	program := harness.Compile(t, "mpicc", "testdata/surroundings.c")
	t.Run("more ranks than CPUs", func(t *testing.T) {
		ranks := strconv.Itoa(runtime.NumCPU() + 1)
		harness.Expect(t, 0, "a job of "+ranks, `mpiexec -n "$2" "$1"`, program, ranks)
	})
	t.Run("a container", func(t *testing.T) {
		harness.Expect(t, 0, "a job of 3", `GOMPI_KERNEL_COPY=always "$2" mpiexec -n 3 "$1"`, program, harness.Compile(t, "mpicc", "testdata/confine.c"))
	})
	t.Run("a container for each rank", func(t *testing.T) {
		if err := exec.Command("unshare", "-rnpf", "true").Run(); err != nil {
			t.Skipf("this system allows no namespaces: %v", err)
		}
		harness.Expect(t, 0, "(a job of 3\n){2}", `mpiexec -n 3 unshare -rn "$1" && mpiexec -n 3 unshare -rnmipf --mount-proc "$1"`, program)
	})
	t.Run("the wrong launcher", func(t *testing.T) {
		harness.Expect(t, 0, "gompi: MPI_Init: .*gompi's mpiexec.*\ngompi: MPI_Init failed, in .*\n +called from main .*", `! OMPI_COMM_WORLD_SIZE=2 PMIX_RANK=0 "$1"`, program)
	})
	t.Run("nested", func(t *testing.T) {
		harness.Expect(t, 0, "a job of 1\na job of 3\na job of 2", `export P=$1; mpiexec -n 2 "$P" '"$P" && mpiexec -n 3 "$P"'`, program)
	})
}

func TestAnotherUserCannotAttach(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("only root can act as another user")
	}
	harness.Expect(t, 0, passed, `mpiexec -n 2 "$1"`, harness.Compile(t, "mpicc", "testdata/other_user.c"))
}

func TestLongLinesDoNotMixInAFile(t *testing.T) {
	harness.Expect(t, 0, "4", `mpiexec -n 4 "$1" >out && sort -u out | wc -l`, harness.Compile(t, "mpicc", "testdata/long_lines.c"))
}

func TestPassiveTargetsWhereTheKernelRefusesCopies(t *testing.T) {
	harness.Expect(t, 0, passed, `"$2" mpiexec -n 2 "$1"`, harness.Compile(t, "mpicc", "../c/gompi/rma_passive.c"), harness.Compile(t, "mpicc", "testdata/confine.c"))
}
