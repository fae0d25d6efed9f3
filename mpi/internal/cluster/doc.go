// Package cluster lets package mpi/cluster, which needs cgo, give package mpi a network without mpi
// importing it.
//
// It is internal to gompi, and may change in any release.
package cluster
