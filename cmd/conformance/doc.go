// Conformance compiles the C programs under tests/c, runs them against an MPI library, and prints a
// table by chapter of the standard. It tests gompi's build tree unless it is given another MPI's
// compiler and launcher. build.sh and CI call it; docs/conformance.md describes it.
//
// It is internal to gompi, and may change in any release.
package main
