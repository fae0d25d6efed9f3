// Package tree finds the parts of an installation from the running command or library, so that the whole tree
// can be moved. The commands use it, and so does a process that spawns without a launcher.
//
// It is internal to gompi, and may change in any release.
package tree
