// Package profile keeps one rank's sums for mpiexec --profile, and its timeline for --trace. The
// bindings tell it of each call.
//
// Like every Go package of gompi, it is internal and may change in any release.
package profile
