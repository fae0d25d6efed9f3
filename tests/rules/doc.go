// Package rules tests the rules that the source must keep: the order of the packages, what the
// library may link, what may run behind the direct door, and that the documentation is in place. It
// has only tests.
//
// Like every Go package of gompi, it is internal and may change in any release.
package rules
