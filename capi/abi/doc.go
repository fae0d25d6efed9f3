// Package abi holds what differs between the application binary interfaces: the values of the
// constants, and the layout of a status and of a handle. A build tag, mpich or openmpi, picks one
// other than the standard's. Only package binding uses it.
//
// It is internal to gompi, and may change in any release.
package abi

// A Named is a constant with its name in C.
type Named struct {
	Name  string
	Value int
}
