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
		"as does a flag":           {"mpiexec --check-buffering -n 2 bugs head_to_head", 0, ""},
		"changed buffer": {check + "changed_buffer", 1, `mpiexec: error: a send buffer changed before its operation was complete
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

// finds expects a job to end with one error, which starts with a report.
func finds(script, report string) scenario {
	return scenario{script, 1, "mpiexec: error: " + report + oneError}
}

func TestCheckFindsMisusedBuffers(t *testing.T) {
	const run = "mpiexec --check -n 2 buffers "
	play(t, map[string]scenario{
		"allocation": finds(run+"short_allocation", `a buffer runs past the end of its allocation
  rank 1: MPI_Recv expects 9 MPI_INT * (36 bytes, where 32 are allocated), in short_allocation (@short_allocation)`),
		"a caller's variable": finds(run+"short_local", "a buffer runs past the end of its variable\n* (16 bytes, where few has 12), in receive_into (@receive_into)"),
		"static variable":     finds(run+"short_static", "a buffer runs past the end of its variable\n* (20 bytes, where in has 16), *"),
		"C type":              finds(run+"wrong_type", "the datatype does not match the buffer's type\n* (MPI_DOUBLE at byte 0, where single holds float), *"),
		"displacement":        finds(run+"wrong_displacement", "the datatype does not match the buffer's type\n* (MPI_DOUBLE at byte 1, where one points to double), *"),
		"sign":                {run + "wrong_sign", 0, "mpiexec: warning: * differ in their sign\n* (MPI_UNSIGNED at byte 0, where in holds int), *" + oneWarning},
		"two receives":        finds(run+"overlap", "two operations write to the same memory at once\n* (@first_receive)\n* (@second_receive)"),
		"one buffer for two":  {run + "scratch", 0, "mpiexec: warning: an operation reuses the buffer of a pending one*\n*\n*" + oneWarning},
		"no MPI_Finalize":     {"mpiexec --check -n 1 buffers unfinalized", 1, "mpiexec: rank 0 exited without calling MPI_Finalize\nmpiexec: rank 0: MPI was initialized, in main (buffers.c:*)"},
		"blocks":              {run + "overlapping_blocks", 0, "mpiexec: warning: the blocks that a call receives overlap\n  rank 0: MPI_Gatherv *" + oneWarning},
		"changed operand":     finds(run+"changed_operand", "a send buffer changed *\n  rank 1: MPI_Iallreduce *"),
		"changed result":      finds(run+"changed_result", "the program wrote to a receive buffer *\n  rank 1: MPI_Irecv *"),
		"freed":               finds(run+"freed", "a buffer was freed before its operation was complete\n  rank 0: MPI_Isend *"),
		"funneled":            finds(run+"other_thread", "a thread other than the main one calls MPI, at the level MPI_THREAD_FUNNELED\n*MPI_Barrier, *"),
		"serialized":          finds(run+"two_threads serialized", "two threads are in MPI at once, at the level MPI_THREAD_SERIALIZED\n*\n*"),
		"one at a time":       {script: run + "other_thread serialized"},
		"neighbors":           finds(run+"neighbor_type", "the datatypes do not match\n*MPI_Neighbor_alltoallv *\n*MPI_FLOAT*"),
		"partitions":          finds(run+"partition_type", "the datatypes do not match\n*MPI_Psend_init *\n*MPI_Precv_init *"),
		"file":                finds(run+"file_type", "the datatypes do not match\n*MPI_File_write_all of 4 MPI_INT (the view's etype is MPI_FLOAT), *"),
		"two groups' root":    {run + "inter_root", 1, "mpiexec: error: ranks disagree on the root of MPI_Reduce\n*\n*"},
		"their operation":     {run + "inter_operation", 1, "mpiexec: error: ranks disagree on the operation of MPI_Reduce\n*\n*"},
		"correct":             {script: run + "correct"},
	})
}

func TestCheckFindsOneSidedBugs(t *testing.T) {
	const (
		run  = "mpiexec --check -n 3 windows "
		race = `one-sided operations race: nothing orders them, and one writes
  rank 0: MPI_Put of 1 MPI_INT at displacement 3 of rank 2 on a window, in put (@put)
  rank *: MPI_Get of 1 MPI_INT at displacement 3 of rank 2 on a window, in get (@get)`
	)
	play(t, map[string]scenario{
		"between fences":    finds(run+"fence_race", race),
		"between hosts":     finds("GOMPI_HOSTS=3 "+run+"fence_race", race),
		"shared locks":      finds(run+"lock_race", race),
		"a local flush":     finds(run+"local_flush", race),
		"after a post":      finds(run+"post_race", race),
		"accumulates":       finds(run+"mixed_types", "accumulates race: *\n* 1 MPI_INT by MPI_SUM *\n* 1 MPI_FLOAT by MPI_SUM *"),
		"store and put":     finds(run+"store_after_put", "an operation races with a store: * that it writes\n* (@put)"),
		"store and get":     finds(run+"store_beside_get", "an operation races with a store: * that it reads\n* (@get)"),
		"changed origin":    finds(run+"changed_origin", "a send buffer changed *\n* (@put)"),
		"changed result":    finds("GOMPI_HOSTS=3 "+run+"changed_result", "the program wrote to a receive buffer *\n* (@get)"),
		"types":             finds(run+"sides_differ", "the datatypes do not match\n*MPI_Put of 1 MPI_FLOAT * (the origin has 1 MPI_INT), *"),
		"no precede":        finds(run+"no_precede", "MPI_MODE_NOPRECEDE is false: *\n* (@put)\n  rank 0: MPI_Win_fence *"),
		"no put":            finds(run+"no_put", "MPI_MODE_NOPUT is false: *\n  rank 2: MPI_Win_fence *\n* (@put)"),
		"no store":          finds(run+"no_store", "MPI_MODE_NOSTORE is false: *\n  rank 2: MPI_Win_fence *"),
		"freed memory":      {run + "freed_memory", 0, "mpiexec: warning: memory was freed while it was in a window\n* (@create)\n  rank 2: MPI_Win_free *" + oneWarning},
		"dead frame":        finds(run+"dead_frame", "memory went out of scope while it was in a window\n*\n*"),
		"missing fence":     {run + "missing_fence", 1, "mpiexec: error: ranks disagree on which collective comes next\n*MPI_Win_f*\n*MPI_Win_f*"},
		"the same, no flag": {"GOMPI_HOSTS=3 mpiexec -n 3 windows missing_fence 2>&1 | grep -m 1 -o 'MPI_ERR.*'", 0, "MPI_ERR_RMA_SYNC: the ranks are in different *"},
		"correct":           {script: run + "correct"},
		"correct on hosts":  {script: "GOMPI_HOSTS=3 " + run + "correct"},
	})
}

func TestSuppressionsHideFindings(t *testing.T) {
	suppress := func(text, bug string) string {
		return "printf '" + text + "' >known; mpiexec --suppressions known -n 2 bugs " + bug
	}
	play(t, map[string]scenario{
		"by text and place": {suppress(`\xef\xbb\xbf# ours\r\n do not match && pass (bugs.c:*) \r\n`, "type"), 0, "mpiexec: --check suppressed 1 finding"},
		"by module":         {suppress(`not freed && /bugs`, "left_object"), 0, "mpiexec: --check suppressed 1 finding"},
		"another place":     finds(suppress(`do not match && elsewhere`, "type"), "the datatypes do not match\n*\n*"),
		"never a fatal one": {suppress(`*`, "root"), 1, "mpiexec: error: ranks disagree *\n*\n*"},
		"a bad line":        {suppress(`ok\nnot freed &&`, "type"), 2, "*known, line 2: a pattern is empty; && must stand between two*"},
	})
}
