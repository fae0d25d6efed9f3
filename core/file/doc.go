// Package file is MPI-IO. The bindings call it, and it calls the kernel.
//
// An access pairs two streams of equal length: the user's data in the file's representation
// (data.go), and the places of the file that the view selects (walk.go). An independent access
// takes them to the disk a window at a time (independent.go). A collective one is a task of the
// progress engine (collective.go) that first asks whether the ranks' small runs interleave, and if
// so deals the file out in stripes to aggregators (plan.go, client.go, aggregator.go).
//
// All of it is ordinary Go: what the progress engine runs steps through door.Ordinary first. Every
// system call that may sleep releases the engine, so other threads may enter during an access.
//
// It is internal to gompi, and may change in any release.
package file
