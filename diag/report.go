package diag

// StatusDeadlock is the exit status of a job that was ended for a deadlock.
const StatusDeadlock = 123

// A Report is one message from a rank to mpiexec. One of its fields is set.
type Report struct {
	Deadlock *Snapshot
	Failure  *Failure
	Joined   *Deed // the call that initialized MPI, under --check
	Finding  *Finding
	Use      *BufferUse
	Profile  *Profile
	Timeline *Timeline
}
