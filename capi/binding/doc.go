// Package binding is the Go half of the C interface. For each MPI function a generated stub checks
// and converts the arguments, and calls a binding, written by hand, that speaks in core's terms.
// docs/bindings.md says how to write one.
//
// The files named kind_*.go convert one family of parameters each, record.go and observe.go describe
// calls for package observe, and most others hold the bindings of one
// topic each. Only package main of capi uses it.
//
// Like every Go package of gompi, it is internal and may change in any release.
package binding
