package binary

import (
	"testing"

	"gompi/tests/harness"
)

// The whole output is compared, so a dump of Go's stacks fails.
func TestMistakesReadAsTheProgramsThroughBothDoors(t *testing.T) {
	program := harness.Compile(t, "mpicc", "testdata/mistakes.c", "-pthread", "-lm")
	fault := func(call, address string) string {
		return "gompi: rank 1: " + call + ": cannot access memory at " + address + `\. Check the program's buffers.*\n`
	}
	const stack = `\nmpiexec: rank 1: .*, in (.*\n      called from )*\w+ \(mistakes.c:\d+\)`
	killed := func(signal string) string { return `mpiexec: rank 1 \(pid \d+\) was killed by ` + signal + " .*" }
	const aborted, somewhere = "\nmpiexec: rank 1 aborted the job with code .*" + stack, "0x[0-9a-f]+"
	segv := killed("SIGSEGV") + stack

	for mistake, want := range map[string]struct {
		status int
		output string
	}{
		"send":         {139, fault("MPI_Send", "0x10000") + segv},
		"thread":       {139, fault("MPI_Send", "0x10000") + segv},
		"wild":         {139, fault("MPI_Send_c", "(a wild address|"+somewhere+")") + segv},
		"short":        {139, fault("MPI_Send", somewhere) + segv},
		"receive":      {139, fault("MPI_(Wait|Send)", "0x10000") + segv},
		"read-only":    {139, fault("MPI_(Wait|Send)", somewhere) + segv},
		"reduce":       {139, fault("MPI_Reduce_local", somewhere) + segv},
		"result":       {139, fault("MPI_Comm_dup", "0x10000") + segv},
		"string":       {139, fault("MPI_Comm_set_name", "0x10000") + segv},
		"empty file":   {135, fault("MPI_Send", somewhere) + killed("SIGBUS") + stack},
		"handled":      {11, fault("MPI_Send", "0x10000") + "handled\nmpiexec: rank 1 exited with status 11"},
		"repaired":     {5, "gompi: rank 1: MPI_Abort was called with code 5" + aborted},
		"absurd count": {2, "gompi: rank 1: MPI_Type_indexed_c: MPI_ERR_COUNT: array_of_blocklengths would have .*" + aborted},
		"memory":       {39, `gompi: rank 1: MPI_Info_\w+: MPI_ERR_NO_MEM: .*` + aborted},
		"interruption": {1, "gompi: rank 1: MPI was called from a signal handler that interrupted another MPI call.*" + aborted},
		"crash":        {139, segv},
		"callback":     {139, segv},
		"recursion":    {139, segv},
		"raise":        {139, segv},
		"abort":        {134, killed("SIGABRT") + stack},
		"trap":         {136, killed("SIGFPE") + stack},
		"pipe":         {141, killed("SIGPIPE")},
		"exit":         {1, "mpiexec: rank 1 exited without calling MPI_Finalize"},
	} {
		t.Run(mistake, func(t *testing.T) {
			t.Parallel()
			for _, direct := range []string{"1", "0"} {
				harness.Expect(t, want.status, "earlier output\n"+want.output,
					`ulimit -s 8192; GOMPI_DIRECT=$1 mpiexec -n 2 "$2" "$3"`, direct, program, mistake)
			}
		})
	}
}
