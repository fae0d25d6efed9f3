// Package fault is User-Level Failure Mitigation (ULFM): it knows which processes have failed and which
// communicators are revoked, and ends the operations that can no longer complete. docs/fault-tolerance.md
// describes what a program sees.
//
// A rank has one [Monitor], to which package p2p reports the processes that have exited. Each
// communicator has a [Domain], and each of its channels a [Guard].
//
// # How a wait fails
//
// [Guard.Check] is the one rule that says whether an operation is doomed. It is applied in two places:
//
//   - After each failure or revocation, package p2p applies it to every pending send and receive, and
//     completes those with its error. So nothing that waits for a request needs to know of failures.
//   - A wait for any other condition, such as a word of shared memory, steps a [Waiter].
//
// A process counts as failed only after everything that it sent has been received. A writer publishes
// its data last, so what a process had half written when it died is never seen.
//
// # Protocols
//
// Revocation (revoke.go) and agreement (agree.go) exchange notices: short lists of words that travel
// beside the messages, in order, and need no receive. Both assume that a process that counts as failed
// has stopped. Package p2p makes that true by ignoring it from then on.
//
// It is internal to gompi, and may change in any release.
package fault
