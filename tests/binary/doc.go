// Package binary tests the built libraries and headers from outside: against the compilers, the
// dynamic loader, the installed headers and libraries of MPICH and Open MPI, Fortran programs, and
// programs that crash or are hard to be a guest in. It has only tests, and they run build.sh.
//
// It is internal to gompi, and may change in any release.
package binary
