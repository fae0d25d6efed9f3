// Package check finds the bugs of mpiexec --check, in the records of a rank's calls. For a bug that
// takes two ranks to see, each rank tells its peers what it does in memos. Those travel on contexts
// of their own, so the protocols know nothing of them.
//
// It is internal to gompi, and may change in any release.
package check
