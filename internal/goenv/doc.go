// Package goenv gives Go's variables, such as GODEBUG, back to a command and to the programs that it
// starts. capi/c/command/main.c hides them while the command's own runtime starts.
//
// It is internal to gompi, and may change in any release.
package goenv
