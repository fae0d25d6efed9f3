// Package symbols finds the functions, files and lines of a stack in a program's symbols and debug
// information, and demangles C++ and Rust names. Only mpiexec uses it.
//
// Like every Go package of gompi, it is internal and may change in any release.
package symbols
