// Goworker is c/worker.c in Go, with the cases of the part "go" of the benchmark. It calls package mpi,
// or with the build tag cgompi the MPI library of the C compiler in CC.
//
// It is internal to gompi, and may change in any release.
package main
