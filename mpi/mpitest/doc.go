// Package mpitest runs the ranks of a job as goroutines inside go test, with no launcher.
package mpitest
