package diagnosis

import (
	"strings"
	"testing"
)

const (
	deadlock = "mpiexec: deadlock: every rank is blocked in MPI, and nothing can complete\n"
	cycle    = "  cycle, in which each rank waits for the next: "
	ring     = deadlock + "  ranks 0-2: MPI_Recv from rank+1 with tag 7 on MPI_COMM_WORLD, in receive (@receive)\n" + cycle + "0 -> 1 -> 2 -> 0"
)

func TestDeadlocksAreReported(t *testing.T) {
	play(t, map[string]scenario{
		"ring":                 {"mpiexec -n 3 hang ring", 123, ring},
		"through cgo":          {"GOMPI_DIRECT=0 mpiexec -n 3 hang ring", 123, ring},
		"over pretended hosts": {"GOMPI_HOSTS=2 mpiexec -n 3 hang ring", 123, ring},
		"within a script":      {"mpiexec -n 3 sh -c 'hang ring; exit'", 123, ring},
		"with a handler":       {"mpiexec -n 3 hang handler_alone", 123, ring},
		"as in Fortran":        {"mpiexec -n 3 hang runtimes_handlers", 123, ring},
		"as in Python":         {"cp $(which hang) python3.12; mpiexec -n 3 ./python3.12 runtimes_handlers python", 123, ring},
		"without debug information": {"mpiexec -n 3 hang-plain ring", 123,
			strings.Replace(ring, "@receive", "hang-plain+0x*", 1)},
		"without mpiexec": {"hang receive_alone", 123, `gompi: deadlock: every rank is blocked in MPI, and nothing can complete
  rank 0: MPI_Recv from rank 0 with tag 7 on MPI_COMM_SELF, in * (hang+0x*)
` + cycle + `0 -> 0
gompi: rank 0: ending the job for its deadlock
gompi: rank 0: MPI_Recv failed, in * (hang+0x*)`},
		"wrong tag": {"mpiexec -n 3 hang wrong_tag", 123, deadlock + `  ranks 0,2: MPI_Finalize, in main (@finalize)
  rank 1: MPI_Recv from rank 0 with tag 7 on MPI_COMM_WORLD, in receive (@receive)
` + cycle + `0 -> 1 -> 0
  near miss: rank 1 has a message of 4 bytes from rank 0 with tag 8 on MPI_COMM_WORLD, but waits for tag 7`},
		"wrong communicator": {"mpiexec -n 2 hang wrong_communicator", 123, deadlock + `  rank 0: MPI_Finalize, in main (@finalize)
  rank 1: MPI_Recv from rank 1 (0 in MPI_COMM_WORLD) with tag 7 on back?wards, in receive (@receive)
` + cycle + `0 -> 1 -> 0
  near miss: rank 1 has a message of 4 bytes from rank 0 with tag 7 on MPI_COMM_WORLD, but waits on back?wards`},
		"collective": {"mpiexec -n 4 hang collectives", 123, deadlock + `  ranks 0,2-3: MPI_Bcast with root 1 on MPI_COMM_WORLD, in collectives (@bcast)
  rank 1: MPI_Recv from any rank with any tag on MPI_COMM_WORLD, in receive (@receive)
` + cycle + "0 -> 1 -> 0"},
		"constructor": {"mpiexec -n 2 hang constructor", 123, deadlock + `  rank 0: MPI_Comm_split on MPI_COMM_WORLD, in constructor (@split)
  rank 1: MPI_Finalize, *
` + cycle + "0 -> 1 -> 0"},
		"requests": {"mpiexec -n 2 hang requests", 123, deadlock + `  rank 0: MPI_Waitall for a receive from rank 1 with tag 1 *, for a send to rank 1 with tag 2 *, for a collective operation on *
  rank 1: MPI_Finalize, *
` + cycle + "0 -> 1 -> 0"},
		"beside the helper thread": {"GOMPI_HOSTS=2 mpiexec -n 2 hang window", 123, deadlock + `  rank 0: MPI_Win_fence on a window, *
  rank 1: MPI_Recv *
` + cycle + "0 -> 1 -> 0"},
		"file access": {"mpiexec -n 3 hang file_access", 123, deadlock + `  rank 0: MPI_Wait for an access to a file, in file_access (@access)
  rank 1: MPI_File_write_all on a file, *
  rank 2: MPI_Recv from rank 0 *`},
		"threads": {"mpiexec -n 2 hang threads 2>&1 | sort", 0, cycle + `0 -> 1 -> 0
  rank 0: MPI_Probe from rank 1 with tag 9 *
  rank 0: MPI_Recv from rank 1 with tag 7 *
  rank 1: MPI_Probe from rank 0 with tag 9 *
  rank 1: MPI_Recv from rank 0 with tag 7 *
` + deadlock},
	})
}

func TestCorrectProgramsAreLeftAlone(t *testing.T) {
	scenarios := map[string]scenario{}
	for name := range strings.FieldsSeq(`slow_rank sleeping_thread signal_handler other_process stopped_rank
		slow_file generalized_request slow_callback other_job slow_relay debugged`) {
		scenarios[name] = scenario{script: "mpiexec -n 2 hang " + name}
	}
	scenarios["slow_file in the helper thread"] = scenario{script: "GOMPI_HOSTS=2 mpiexec -n 2 hang slow_file"}
	play(t, scenarios)
}

func TestAnIdleServiceIsReportedOnceAndRunsOn(t *testing.T) {
	const (
		await = ` >pid 2>err & until [[ -s err ]]; do sleep 0.1; done; sleep 2; kill -$s $(<pid); wait $! && cat err`
		doubt = "possible deadlock: every rank is blocked in MPI, but a signal could change that, so the job runs on\n"
		job   = "mpiexec: " + doubt + "  rank 0: MPI_Recv from rank 1 *\n  rank 1: MPI_Recv *\n  rank 1: may yet go on, if its handler for "
		end   = " wakes another thread\n" + cycle + "*"
	)
	play(t, map[string]scenario{
		"SIGTERM":         {"s=15; mpiexec -n 2 hang service $s" + await, 0, job + "SIGTERM" + end},
		"SIGINT":          {"s=2; mpiexec -n 2 hang service $s" + await, 0, job + "SIGINT" + end},
		"without mpiexec": {"s=1; hang service $s" + await, 0, "gompi: " + doubt + "  rank 0: MPI_Recv *\n  rank 0: *SIGHUP" + end},
	})
}

func TestRunningJobsAreDescribed(t *testing.T) {
	const late = "mpiexec: the job ran past its time limit of 4s\nmpiexec: what the ranks are doing\n"
	play(t, map[string]scenario{
		"with detection off": {"GOMPI_DEADLOCK=0 mpiexec --timeout 4 -n 3 hang ring", 124, late + strings.TrimPrefix(ring, deadlock)},
		"with the reason for doubt": {"mpiexec --timeout 4 -n 1 hang handled", 124, late + `  rank 0: MPI_Recv *
  rank 0: may yet be woken, as it has a handler for SIGUSR1
` + cycle + "0 -> 0"},
		"on a signal, and runs on": {`mpiexec -n 3 hang polling >out 2>err &
			until [[ $(wc -l <out) == 3 ]] 2>/dev/null; do sleep 0.1; done 2>/dev/null
			kill -PWR $!
			until [[ -s err ]]; do sleep 0.1; done
			kill $!; wait $!; cat err`, 0, `mpiexec: what the ranks are doing
  rank 1: MPI_Recv from rank 0 with tag 7 on MPI_COMM_WORLD, in receive (@receive)
  rank 2: MPI_Iprobe from rank 1 with tag 8 on MPI_COMM_WORLD, in polling *
  rank 0: not waiting in MPI: it is computing, passing messages or stopped
mpiexec: ending the job on SIGTERM *`},
	})
}
