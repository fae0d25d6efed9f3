// Package mpi is MPI for Go programs, with no cgo and no library to install.
//
// [Run] joins the job that mpiexec started, and [RunLocal] runs ranks as goroutines. A buffer is a
// slice of any type without pointers. Any goroutine may call, but all ranks of a communicator must
// start its collective operations in the same order. A function whose name begins with I returns at
// once, and its buffers belong to the [Request] until a wait or a test has found that complete.
// The manual is docs/go.md.
package mpi
