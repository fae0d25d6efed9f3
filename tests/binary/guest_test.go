package binary

import (
	"os"
	"path/filepath"
	"strings"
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
	return strings.TrimSpace(run(t, "", "go", "env", "GOROOT"))
}

func TestGosVariablesReachOnlyTheProgram(t *testing.T) {
	const variables = "GOCACHE=off GODEBUG=cgocheck=2,gctrace=1,inittrace=1 GOGC=1 GOMAXPROCS=100000 GOMEMLIMIT=4G GOTRACEBACK=crash"
	show := `echo $(env | grep -E '^GO(CACHE|DEBUG|GC|MAXPROCS|MEMLIMIT|TRACEBACK|MPI_HIDDEN.*)=' | sort)`
	harness.Expect(t, 0, variables+"\na job of 2\n"+variables+"\ngompi .*",
		`export $2; printf '#!/bin/sh\n%s\n' "$3" >show; chmod +x show
		 mpiexec -n 2 "$1" ./show && GOMPI_CC=./show mpicc && gompi-info --version`,
		harness.Compile(t, "mpicc", "testdata/surroundings.c"), variables, show)
}

func TestASocketInTheLaunchersPlaceIsLeftAlone(t *testing.T) {
	harness.Expect(t, 0, "gompi: rank 0: MPI_Finalize: .*leave the library's descriptors open\n.* failed, in main .*\nuntouched",
		`mpiexec -n 1 "$1" 2>&1 | grep -v ^mpiexec:`, harness.Compile(t, "mpicc", "testdata/reused_socket.c"))
}
