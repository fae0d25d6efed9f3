// Package tool is the tool information interface, MPI_T: control variables, performance variables,
// events and the categories that group them. One Interface serves a process from before MPI_Init
// until after MPI_Finalize. The engine counts and raises; the bindings read.
//
// It is internal to gompi, and may change in any release.
package tool
