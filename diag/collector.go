package diag

import "time"

// CollectorName is the name under which mpiexec's program takes the reports of a job that another launcher
// started. Its arguments are the size of the job and the time at which rank 0 began to join it, on
// the monotonic clock. Its standard input is a socket to rank 0.
//
// It first answers one byte, which is 0 if it is ready. Rank 0 then sends records of type Relayed, each after
// its length as 8 bytes, and the collector answers a byte to each. When rank 0 shuts its end down, the collector
// writes the results, and answers an exit status.
const CollectorName = "gompi-collector"

// A Relayed is a report on its way to the collector.
type Relayed struct {
	Rank   int
	Report string // encoded
	// Awaited says that the rank waits to hear that the report has been shown.
	Awaited bool
	// Status, unless it is 0, is the one with which the report ends the job.
	Status int
	// ClockOffset turns a time of the rank's host into one of rank 0's.
	ClockOffset time.Duration
}
