// Package rma is one-sided communication: windows, their epochs and operations, and the memory of
// MPI_Alloc_mem. The bindings use it, and so do files for their shared pointers.
//
// # Routes
//
// An operation reaches its target by one of three routes:
//
//	direct   the target's memory is mapped here, so the origin loads, stores and does atomics
//	kernel   a contiguous put or get on a local rank's private memory is one system call
//	packets  anything else is cut into messages, which the target's server applies (packet.go)
//
// Accumulates to one location always take one route, which keeps them in order, and every route
// ends in the same code (update.go), which keeps them atomic against each other.
//
// # Threads
//
// Other threads, and the server, run whenever this package waits. The service's scratch space and a
// packet that is being filled are therefore never held across a wait.
//
// It is internal to gompi, and may change in any release.
package rma
