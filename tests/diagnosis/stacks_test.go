package diagnosis

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"gompi/tests/harness"
)

const (
	fromMain  = "\n" + caller + "step (@fail)\n" + caller + "main (@step)"
	storeLine = "SIGSEGV, in inlined (@store)\n" + caller + "fail (@inlined)"
	killed    = "mpiexec: rank * was killed by *\n"
	aborted   = "mpiexec: rank * aborted the job with code *\n"
)

func TestFailuresHaveAStack(t *testing.T) {
	const crash = "mpiexec -n 1 crash "
	play(t, map[string]scenario{
		"alike ranks are merged": {"mpiexec -n 4 crash store", 139, killed + "mpiexec: ranks 0-3: " + storeLine + fromMain},
		"others are not": {"mpiexec -n 4 crash two_ways 2>&1 | tail -7", 0,
			"mpiexec: ranks 0-1: " + storeLine + fromMain + "\nmpiexec: ranks 2-3: MPI_Send failed, in fail (@argument)" + fromMain},
		"bad argument": {crash + "argument", 6, "gompi: rank 0: MPI_Send: MPI_ERR_RANK: *\n" + aborted +
			"mpiexec: rank 0: MPI_Send failed, in fail (@argument)" + fromMain},
		"bad buffer": {crash + "buffer", 139, "gompi: rank 0: MPI_Send: cannot access *\n" + killed +
			"mpiexec: rank 0: SIGSEGV in MPI_Send, in fail (@buffer)" + fromMain},
		"bad buffer through cgo": {"GOMPI_DIRECT=0 " + crash + "buffer", 139, "*\n*\n*: SIGSEGV in MPI_Send, in fail (@buffer)" + fromMain},
		"MPI_Abort":              {crash + "abort", 7, "*\n" + aborted + "mpiexec: rank 0: MPI_Abort, in fail (@abort)" + fromMain},
		"null function":          {crash + "function", 139, killed + "mpiexec: rank 0: SIGSEGV, in fail (@function)" + fromMain},
		"assertion":              {crash + "assertion", 134, "crash: *\n" + killed + "*: SIGABRT, in *assert_fail*\n" + caller + "fail (@assert)" + fromMain},
		"damaged heap":           {crash + "heap 2>&1 | tail -5", 0, "*: SIGABRT, in *free*\n" + caller + "damage_heap (@free)\n*" + fromMain},
		"damaged stack":          {crash + "stack", 139, killed + "mpiexec: rank 0: SIGSEGV, in damage_stack (@smashed)"},
		"in a callback":          {crash + "callback", 139, killed + "*: SIGSEGV, in reduce (@reduce)\n" + caller + "fail (@reduce_local)" + fromMain},
		"in a thread":            {crash + "thread", 139, killed + "mpiexec: rank 0: " + storeLine + "\n" + caller + "step (@fail)"},
		"without mpiexec": {"crash argument", 6, "gompi: rank 0: MPI_Send: *\ngompi: rank 0: MPI_Send failed, in fail (crash+0x*)\n" +
			caller + "step (crash+0x*)\n" + caller + "main (crash+0x*)"},
		"whose addresses addr2line takes": {`crash function 2>&1 | sed -n '1s/.*+\(.*\))/\1/p' | addr2line -se $(which crash)`, 0, "@function*"},
		"in a program that has been rebuilt": {"cp $(which crash) a; mpiexec -n 1 sh -c './a function; cp $(which hang) a' 2>&1 | grep 'SIGSEGV, in'", 0,
			"mpiexec: rank 0: SIGSEGV, in a+0x*"},
	})
}

func TestSignalsStayTheProgramsOwn(t *testing.T) {
	const handled = "crash: *\nhandled 6\nmpiexec: rank 0 exited with status 9"
	play(t, map[string]scenario{
		"handled from the start":        {"mpiexec -n 1 crash own_handler", 9, handled},
		"handled if nobody else has it": {"mpiexec -n 1 crash late_handler", 9, handled},
		"in a forked child":             {"mpiexec -n 1 crash child", 0, ""},
	})
}

func TestReportsHaveAStack(t *testing.T) {
	const stack = deadlock + "  rank 0: MPI_Recv from rank 0 * in receive (@receive)\n" + caller + "ring (*)\n" + caller + "main (*)\n" + cycle + "*"
	play(t, map[string]scenario{
		"direct":      {"mpiexec -n 1 hang ring", 123, stack},
		"through cgo": {"GOMPI_DIRECT=0 mpiexec -n 1 hang ring", 123, stack},
	})
}

// buildWithCgo builds testdata/caller.go.
func buildWithCgo(t *testing.T, flags ...string) string {
	t.Helper()
	program, lib := filepath.Join(t.TempDir(), "caller"), harness.Built(t, "lib")
	build := exec.CommandContext(t.Context(), "go", append(append([]string{"build", "-trimpath", "-o", program}, flags...), "testdata/caller.go")...)
	build.Env = append(build.Environ(), "CGO_ENABLED=1", "CPATH="+harness.Built(t, "include"), "LIBRARY_PATH="+lib)
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return "LD_LIBRARY_PATH=" + lib + " mpiexec -n 2 " + program
}

func TestAGoProgramHasItsLinesAndAVerdict(t *testing.T) {
	const stack = ", in main.receive (@go_receive)\n" + caller + "main.main (@go_main)"
	report := deadlock + strings.Repeat("  rank *: MPI_Recv from rank 0 *"+stack+"\n", 2) + cycle + "*"
	job := buildWithCgo(t)
	play(t, map[string]scenario{
		"deadlock":            {job + " hang", 123, report},
		"stripped":            {buildWithCgo(t, "-ldflags=-s -w") + " hang", 123, deadlock + strings.Repeat("*, in main.* (@go_receive)\n", 2) + cycle + "*"},
		"bad argument":        {job + " argument 2>&1 | tail -2", 0, "mpiexec: rank*: MPI_Recv failed" + stack},
		"a timer is no stall": {job + " timer", 0, ""},
	})
}
