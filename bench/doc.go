// Bench times gompi beside the other MPI libraries of this machine, and prints Markdown tables.
// Run `go run ./bench -help` from the project's root, after ./build.sh.
//
// Every library builds the same C program (c/worker.c). Their jobs stay alive side by side and take
// turns of a few milliseconds, and a lead is the median of ratios within rounds. So a machine whose
// speed drifts, as virtual ones do, treats all alike. Each case first runs once with every byte
// checked; timed runs check a sample. Applications are Debian's binaries, which take turns of a whole job.
//
// It is internal to gompi, and may change in any release.
package main
