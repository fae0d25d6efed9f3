// Gen writes what follows from the tables in api/ and from the hand-written bindings: the headers,
// the C entry points, the Go stubs, each ABI's constants and two reference pages. Run it from the
// root of the repository:
//
//	go run ./internal/gen
//
// It is internal to gompi, and may change in any release.
package main
