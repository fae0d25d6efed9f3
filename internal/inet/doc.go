// Package inet converts IP addresses for the socket calls, without the resolver and the poller that package
// net would load into every rank. An address is a string of 4 or 16 bytes. Packages fabric and port use it.
//
// It is internal to gompi, and may change in any release.
package inet
