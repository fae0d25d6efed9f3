// Mpicc runs a compiler with the flags that gompi needs. Installed as mpicxx or mpifort, or under
// their usual aliases, it runs the compiler of that language. docs/launcher.md is its manual.
//
// It is internal to gompi, and may change in any release.
package main
