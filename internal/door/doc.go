// Package door is how the engine lives with two ways into Go, and with the C program around it.
// docs/doors.md explains the design. Without that program, as in Go tests, there is one door, and
// the functions here do the plain thing. Every package that a hot call can reach uses it.
//
// It is internal to gompi, and may change in any release.
package door
