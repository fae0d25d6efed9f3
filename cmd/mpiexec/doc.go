// Mpiexec starts an MPI job; docs/launcher.md is its manual. It is also installed as mpirun, and as
// gompi-exec, the prefix that runs a program on gompi under another launcher.
//
// It is internal to gompi, and may change in any release.
package main
