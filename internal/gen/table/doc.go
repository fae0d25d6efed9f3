// Package table reads the tables in api/. The generator uses it, and so do the tests that compare
// the library and the conformance suite with the declared interface.
//
// It is internal to gompi, and may change in any release.
package table
