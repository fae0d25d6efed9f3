// Package memtest gives tests the kind of memory that a C program would pass to MPI.
//
// It is internal to gompi, and may change in any release.
package memtest
