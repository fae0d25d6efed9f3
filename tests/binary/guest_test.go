package binary

import (
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"testing"

	"gompi/tests/harness"
)

func TestSignalsUnderDlopen(t *testing.T) {
	program := t.TempDir() + "/dlopen"
	run(t, "", "gcc", "-I"+harness.Built(t, "include"), "testdata/dlopen.c", "-ldl", "-o", program)
	harness.Expect(t, 0, "survived", `"$1" "$2"`, program, harness.Built(t, "lib/libgompi.so"))
}

// The program links only a library that links gompi, so libc comes first and its signal wins.
func TestSignalsAsAnIndirectDependency(t *testing.T) {
	library := harness.Compile(t, "mpicc", "../c/gompi/guest_signals.c", "-shared", "-fPIC", "-Dmain=library_main")
	program := t.TempDir() + "/indirect"
	run(t, "int library_main(void); int main(void) { return library_main(); }", "gcc", "-xc", "-", "-xnone", library, "-o", program)
	for _, install := range []string{"signal", "strict", "sigaction"} {
		harness.Expect(t, 0, passed, `INSTALL=$2 "$1"`, program, install)
	}
}

func TestAGoProgramCallsThroughCgo(t *testing.T) {
	source, err := os.ReadFile("testdata/host.go")
	if err != nil {
		t.Fatal(err)
	}
	lib := harness.Built(t, "lib")
	harness.Expect(t, 0, "(survived\n){2}",
		`printf %s "$1" >host.go; CGO_ENABLED=1 CGO_CFLAGS=$2 CGO_LDFLAGS=$3 "$4" build host.go && mpiexec -n 2 ./host`,
		string(source), "-I"+harness.Built(t, "include"), "-L"+lib+" -Wl,-rpath,"+lib, filepath.Join(goRoot(t), "bin/go"))
}

// goRoot names this module's toolchain, which the go command would not choose outside the module.
func goRoot(t *testing.T) string {
	out := run(t, "", "go", "env", "GOROOT")
	return out[:len(out)-1]
}

func TestATightAddressSpaceIsExplained(t *testing.T) {
	harness.Expect(t, 1, `gompi: .* Raise ulimit -v\.`, `ulimit -v 600000; LD_PRELOAD=$1 env true`, harness.Built(t, "lib/libgompi.so"))
}

func TestJobsAmongTheirSurroundings(t *testing.T) {
	program := harness.Compile(t, "mpicc", "testdata/surroundings.c")
	t.Run("more ranks than CPUs", func(t *testing.T) {
		ranks := strconv.Itoa(runtime.NumCPU() + 1)
		harness.Expect(t, 0, "a job of "+ranks, `mpiexec -n "$2" "$1"`, program, ranks)
	})
	t.Run("a container", func(t *testing.T) {
		harness.Expect(t, 0, "a job of 3", `GOMPI_KERNEL_COPY=always "$2" mpiexec -n 3 "$1"`, program, harness.Compile(t, "mpicc", "testdata/confine.c"))
	})
	t.Run("the wrong launcher", func(t *testing.T) {
		harness.Expect(t, 0, "gompi: MPI_Init: .*gompi's mpiexec.*", `! OMPI_COMM_WORLD_SIZE=2 PMIX_RANK=0 "$1"`, program)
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
