// Package golang tests package mpi as a user meets it: from a module outside the checkout, built without
// cgo, and started by a launcher that go install has made.
package golang
