// Package placement decides which CPUs each rank of a host gets. It reads the policies of Open MPI,
// Hydra and Intel MPI, and has one of its own, even shares. Package launch uses it.
//
// As in Open MPI, there are three steps. Mapping deals the ranks out to parts of the machine, binding
// gives each rank CPUs in or around its part, and ranking numbers them.
//
// It is internal to gompi, and may change in any release.
package placement
