// Package api holds the rules of MPI that are the same in every language: which arguments of a call
// matter and what makes them valid, the order of initialization and finalization, which handler
// hears of an error, and the error codes that a program adds. The C binding and package mpi convert
// their arguments and call it, so that no rule is written twice.
//
// A function or method that is named after an MPI function, as Allreduce is after MPI_Allreduce, is
// that function, and the generated C stubs call it directly. See docs/bindings.md.
//
// It is internal to gompi, and may change in any release.
package api
