// Package spelling guesses what a mistyped name was meant to be, for messages about flags and settings.
//
// It is internal to gompi, and may change in any release.
package spelling
