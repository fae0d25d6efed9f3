// Package profile measures one rank's calls for mpiexec --profile, and records its timeline for
// --trace. Package observe tells it of each call.
//
// A profile must not change what it measures, so summing a call works behind the direct door, reads
// the processor's counter in place of a clock, and allocates only for a site, a peer or a
// communicator that it has not met before.
//
// It is internal to gompi, and may change in any release.
package profile
