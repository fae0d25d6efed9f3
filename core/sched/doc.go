// Package sched runs one rank's steps of a collective. Package coll writes each algorithm once, as
// a Schedule, which then serves the blocking, the nonblocking and the persistent call.
//
// Steps begin in order. Sends and receives go on in the background until the next Await, or the
// end; copies and combinations happen at once. All messages of a schedule carry one tag, so those
// between two ranks match in the order of their steps.
//
// A step that fails, such as a truncated receive, does not stop the schedule, since other ranks
// count on its later messages. The first error is reported at the end.
//
// It is internal to gompi, and may change in any release.
package sched
