// Package cluster lets package mpi/cluster, which needs cgo, give package mpi a network without mpi
// importing it.
//
// Like every Go package of gompi, it is internal and may change in any release.
package cluster
