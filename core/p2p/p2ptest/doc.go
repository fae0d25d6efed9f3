// Package p2ptest runs the ranks of a job as goroutines, over a real segment, for tests.
//
// It is internal to gompi, and may change in any release.
package p2ptest
