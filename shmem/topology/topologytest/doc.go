// Package topologytest describes machines that are not there, for the tests of whatever depends on
// topology.
//
// It is internal to gompi, and may change in any release.
package topologytest
