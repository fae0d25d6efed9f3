package diagnosis

import "testing"

const (
	check      = "mpiexec --check -n 2 bugs "
	oneError   = "\nmpiexec: --check found 1 error and 0 warnings"
	oneWarning = "\nmpiexec: --check found 0 errors and 1 warning"
	mismatch   = "mpiexec: error: the datatypes do not match\n"
)

// Either rank may be the first to see a disagreement, so its lines are sorted.
func disagreement(bug, ranks, what string) scenario {
	return scenario{"set -o pipefail; " + check + bug + " 2>&1 | LC_ALL=C sort", 1, ranks + "\nmpiexec: error: ranks disagree on " + what}
}

func TestCheckFindsCollectivesThatDisagree(t *testing.T) {
	play(t, map[string]scenario{
		"call":         disagreement("call", "  rank 0: MPI_Barrier on MPI_COMM_WORLD, *\n  rank 1: MPI_Bcast with root 1 *", "which collective comes next"),
		"missing call": disagreement("missing_call", "  rank 0: MPI_Bcast *\n  rank 1: MPI_Finalize, in main *", "which collective comes next"),
		"root": disagreement("root", `  rank 0: MPI_Bcast with root 0 on MPI_COMM_WORLD, in root (@root)
  rank 1: MPI_Bcast with root 1 on MPI_COMM_WORLD, in root (@root)`, "the root of MPI_Bcast"),
		"nonblocking": disagreement("nonblocking_root", "  rank 0: MPI_Ibcast with root 1 *\n  rank 1: MPI_Ibcast with root 0 *", "the root of MPI_Ibcast"),
		"operation": disagreement("operation", "  rank 0: MPI_Allreduce of 2 MPI_INT by MPI_SUM *\n  rank 1: MPI_Allreduce of 2 MPI_INT by MPI_MAX *",
			"the operation of MPI_Allreduce"),
		"count": disagreement("count", "  rank 0: MPI_Allreduce of 2 MPI_INT *\n  rank 1: MPI_Allreduce of 3 MPI_INT *", "the size of the data in MPI_Allreduce"),
		"block": disagreement("block", `  rank 0: MPI_Gatherv with root 0 on MPI_COMM_WORLD expects 3 MPI_INT from rank 1, in block (@block)
  rank 1: MPI_Gatherv with root 0 on MPI_COMM_WORLD sends 2 MPI_INT to rank 0, in block (@block)`, "the size of the data in MPI_Gatherv"),
		"type": {check + "collective_type", 1, mismatch + "  rank 0: * sends 2 MPI_INT to rank 1, *\n  rank 1: * expects 2 MPI_FLOAT from rank 0, *" + oneError},
	})
}

func TestCheckFindsBadMessages(t *testing.T) {
	play(t, map[string]scenario{
		"type, once": {check + "type", 1, mismatch + `  rank 0: MPI_Send sends 2 MPI_INT to rank 1 with tag 5 on MPI_COMM_WORLD, in pass (@send)
  rank 1: MPI_Recv expects 4 MPI_FLOAT from any rank with tag 5 on MPI_COMM_WORLD, in pass (@recv)` + oneError},
		"type stored alike": {check + "fortran_type", 0, "mpiexec: warning: the datatypes do not match, though they are stored alike here\n*2 MPI_INTEGER *\n*4 MPI_INT *" + oneWarning},
		"bytes":             {check + "bytes", 0, "mpiexec: warning: MPI_BYTE matches only MPI_BYTE, *\n*\n*" + oneWarning},
		"matched probe":     {check + "probed_type", 1, mismatch + "*1 MPI_DOUBLE *\n  rank 1: MPI_Mrecv expects 2 MPI_INT, *" + oneError},
		"persistent":        {check + "persistent_type", 1, mismatch + "*MPI_Send_init *\n*MPI_Recv_init *" + oneError},
		"needs buffering": {check + "head_to_head", 123, deadlock + `  rank 0: MPI_Send to rank 1 with tag 5 on MPI_COMM_WORLD, in head_to_head (@head)
  rank 1: MPI_Send to rank 0 *
` + cycle + "0 -> 1 -> 0\n  --check buffers no standard send. *"},
		"which hides it otherwise": {"mpiexec -n 2 bugs head_to_head", 0, ""},
		"changed buffer": {check + "changed_buffer", 1, `mpiexec: error: a send buffer changed before its request was complete
  rank 0: MPI_Isend sends 1 of an unnamed datatype (16 bytes) to rank 1 with tag 5 on MPI_COMM_WORLD, in change (@isend)` + oneError},
	})
}

func TestCheckFindsWhatIsLeft(t *testing.T) {
	play(t, map[string]scenario{
		"request": {check + "left_request", 1, "mpiexec: error: a request was neither completed nor freed\n  rank 1: MPI_Irecv * (@irecv)" + oneError},
		"message": {check + "left_message", 1, "mpiexec: error: a message was never received\n  rank 0: MPI_Bsend * (@bsend)" + oneError},
		"object": {check + "left_object", 0,
			"mpiexec: warning: an object was not freed before MPI_Finalize\n  rank *: MPI_Comm_dup made a communicator, in left_object (@dup)" + oneWarning},
		"without mpiexec": {"GOMPI_CHECK=1 bugs left_object", 0, "gompi: warning: an object *\n  rank 0: MPI_Comm_dup made a communicator, in * (bugs+0x*)"},
	})
}

func TestCheckPassesCorrectPrograms(t *testing.T) {
	play(t, map[string]scenario{
		"a gap changes":   {script: check + "changed_gap"},
		"out of order":    {script: check + "out_of_order"},
		"packed":          {script: check + "packed"},
		"stencil":         {script: "mpiexec --check -n 5 stencil"},
		"nothing's eager": {script: "GOMPI_EAGER_LIMIT=0 GOMPI_HOSTS=2 mpiexec --check -n 3 stencil"},
	})
}
