// Package binding is the Go half of the C interface. It converts handles and arguments, and leaves
// the rules of MPI to package api and the rest of core. docs/bindings.md says how to add a function.
//
//	stubs_gen.go, rows_gen.go   generated: a stub for each function, and where its frame has each argument
//	enter.go                    where a call from C arrives
//	handle*.go                  the tables that map handles to objects
//	kind_*.go                   the converters of other parameters
//	record.go, observe.go       the records of calls that package observe is given
//	the others                  the conversions that one topic's functions need, named as in api/functions
//
// Only package main of capi uses it. It is internal to gompi, and may change in any release.
package binding
