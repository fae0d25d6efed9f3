// Package render turns the ranks' profiles into a table and a page, and their timelines into a
// trace. Only mpiexec uses it.
//
// It is internal to gompi, and may change in any release.
package render
