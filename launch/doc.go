// Package launch is mpiexec: it reads the command line, gives each rank its CPUs and its
// environment, starts the ranks, serves them PMI-1, and ends them all when one fails. Only
// cmd/mpiexec uses it.
//
// Package placement chooses the CPUs, and package stdio connects the ranks' input and output.
//
// One thread does the rest, in one event loop, so there are no locks and a rank's last request is
// always seen before its exit. Ranks stay in the launcher's process group and inherit its standard
// output, so a terminal treats a job as it does any program.
//
// It is internal to gompi, and may change in any release.
package launch
