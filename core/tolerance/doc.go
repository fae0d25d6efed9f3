// Package tolerance lists the habits of programs that break a rule of the standard, and that other MPI
// libraries let pass. The engine asks about a habit only where it would otherwise return an error.
//
// A vendor's ABI tolerates what that vendor does, if the outcome is well defined and harms no memory.
// The standard ABI tolerates what both vendors do, unless the standard requires otherwise.
//
// It is internal to gompi, and may change in any release.
package tolerance
