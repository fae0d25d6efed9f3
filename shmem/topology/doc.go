// Package topology describes the machine: its CPUs, cores, caches, NUMA nodes and sockets, and how
// much of them a process may use. The launcher and gompi-info read the whole Machine. A rank reads
// only its own Place, which takes a few files however large the machine is.
//
// It is internal to gompi, and may change in any release.
package topology
