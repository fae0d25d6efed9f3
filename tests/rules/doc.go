// Package rules tests the rules that the source must keep: the order of the packages, what the
// library may link, what may run behind the direct door, and that the documentation is in place. It
// has only tests.
//
// It is internal to gompi, and may change in any release.
package rules
