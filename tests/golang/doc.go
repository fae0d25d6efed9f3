// Package golang tests package mpi as a user meets it: from a module outside the checkout, built without
// cgo, and started by a launcher that go install has made.
//
// It is internal to gompi, and may change in any release.
package golang
