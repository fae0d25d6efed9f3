// Package attr caches a program's attributes on communicators, datatypes and windows, and runs
// their copy and delete callbacks. The bindings keep a Set for each object that has any.
//
// A callback may call MPI, and other threads may enter while it runs, so nothing here keeps a
// position in a Set across one.
//
// It is internal to gompi, and may change in any release.
package attr
