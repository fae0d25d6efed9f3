// Package cluster lets a program of package mpi span hosts, and start under a launcher that speaks only
// PMIx. Import it for its effect:
//
//	import _ "gompi/mpi/cluster"
//
// It needs cgo and libfabric's headers to build. It loads libfabric and libpmix only if the job uses them.
package cluster
