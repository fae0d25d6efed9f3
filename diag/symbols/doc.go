// Package symbols finds the functions, files and lines of a stack in a program's symbols and debug
// information, and demangles C++ and Rust names. Only mpiexec uses it.
//
// It is internal to gompi, and may change in any release.
package symbols
