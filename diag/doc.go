// Package diag holds what ranks and mpiexec tell each other about a job that hangs, is checked or
// is profiled, and puts it into words. Ranks load it, so it is light: the folders beneath it read
// debug information and write pages, and only mpiexec links them.
//
// It is internal to gompi, and may change in any release.
package diag
