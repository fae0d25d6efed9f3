// Package info holds info objects: the hints that programs give to communicators, windows, files
// and sessions, and that those give back. Their packages and the bindings use it.
//
// It is internal to gompi, and may change in any release.
package info
