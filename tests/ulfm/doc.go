// Package ulfm tests fault tolerance from outside: it kills ranks of running jobs at random moments, on gompi
// or on another MPI. The rules of each call are tested by tests/c/gompi/ulfm_*.c.
//
// It is internal to gompi, and may change in any release.
package ulfm
