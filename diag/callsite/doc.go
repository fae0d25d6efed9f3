// Package callsite tells from where in a C, Fortran or Python program the current MPI call was made.
//
// Unwinding takes microseconds, which is too slow to do at every call of a profiled run. But the
// frames that it finds depend only on a few words of memory, mostly return addresses, and the place
// of each word follows from the values of those before it. So the package remembers each unwinding
// as a path in a decision tree. A later call at the same depth of the stack reads the words again,
// and unwinds only if their values lead off the tree.
//
// It is internal to gompi, and may change in any release.
package callsite
