// Package symbols finds the function, file and line of a call in a program's symbols and debug
// information. Only mpiexec uses it.
//
// Like every Go package of gompi, it is internal and may change in any release.
package symbols
