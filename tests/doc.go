// Package tests holds the checks that look at the project as a whole. The conformance suite's C
// programs are under c/, and cmd/conformance runs them.
//
// It is internal to gompi, and may change in any release.
package tests
