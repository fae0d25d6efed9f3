// Package diagnosis tests the deadlock report, --check, --profile and --trace as a user meets them:
// on C programs, through a built mpiexec.
//
// It is internal to gompi, and may change in any release.
package diagnosis
