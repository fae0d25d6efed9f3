// Package watch finds deadlocks, and tells what a rank waits for when it is asked. The bindings
// start it, and supply the words for a call.
//
// # The proof
//
// A rank is in an idle period while all its threads sleep in MPI or are parked where only they could wake
// each other, and nothing happens to any of them. Each time that every sleeper has woken, polled in
// vain and found that this still holds, the rank adds a beat to its shmem.WaitState.
//
// The first rank reads all the wait states twice. If each shows the same idle period and several more beats,
// then all ranks were in their idle periods at the end of the first reading, and each has polled since. So
// nothing was under way between them, and none can be the first to move.
//
// In a job that spans hosts, packets may be under way though every rank is idle. So each rank also shows how
// many it has sent to other hosts and handled from them. Rank 0 asks the first rank of every host, in
// waves, for the proof above and for the sums of those counts and of the periods. If two waves in a row give the
// same sums, then all ranks were idle between them. If as many packets were handled as sent, none was under way.
// This is the four-counter method of termination detection.
//
// Whatever is in doubt just does not beat: a rank that computes, is stopped, or is in a callback or a
// system call. No clock decides anything but how soon the report comes.
//
// One doubt is too common for silence: a handler for a signal such as SIGTERM, beside a parked thread
// that it might wake. Such a rank beats, and the report is printed once, but the job runs on.
//
// It is internal to gompi, and may change in any release.
package watch
