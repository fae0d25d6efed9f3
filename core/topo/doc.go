// Package topo describes virtual topologies: Cartesian grids, graphs and distributed graphs. It
// only computes. Communicators carry a Topology, and the neighborhood collectives read its
// Neighbors.
//
// It is internal to gompi, and may change in any release.
package topo
