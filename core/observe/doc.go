// Package observe runs a rank's diagnostics over the records of its calls: the hang report, which is
// always on, and --check, --profile and --trace. It sends what they find to mpiexec.
//
// While the Observers are Active, a binding brackets each call:
//
//	c := observers.Begin(function)
//	... // fill c with the arguments
//	observers.Enter(c)
//	... // run the call, and fill c with the results
//	observers.Leave(c)
//
// Otherwise a call does nothing for them, and the Host fills a record only when the rank seems to hang.
//
// It is internal to gompi, and may change in any release.
package observe
