// Package comm holds communicators and makes new ones from old. The bindings reach messages and
// collectives through a Comm, and windows and files keep a private duplicate of theirs.
//
// No constructor negotiates a context: context.go says how they are derived. Constructors are
// ordinary Go and must not be called behind the direct door. Those that return nil and no error
// mean that the caller is not a member, which the C boundary calls MPI_COMM_NULL.
//
// It is internal to gompi, and may change in any release.
package comm
