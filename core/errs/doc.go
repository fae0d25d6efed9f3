// Package errs holds the standard's error classes and the errors that every layer returns.
//
// It is internal to gompi, and may change in any release.
package errs
