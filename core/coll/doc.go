// Package coll holds the collective operations. Every communicator, window and file has a Team, and calls
// them on it. docs/collectives.md has each algorithm's cost, and the steps for adding one.
//
// A collective is carried out in one of two ways:
//
//   - As a schedule of messages (package sched). PlanX writes the schedule of collective X, which the caller
//     then runs, starts in the background, or keeps as a persistent request. Every collective can be done so.
//   - On a board (package board), which is shared memory that the ranks of one host read and write directly.
//     Only the blocking call X does this, and only once the team has a board.
//
// Each collective has a file that checks its arguments and shows all its routes, such as allreduce.go, and a
// file for each algorithm made of messages, such as allreduce_doubling.go. Every size that chooses
// between algorithms is in thresholds.go.
//
// All reductions bracket their operands as package tree says, so a floating-point result has the same bits
// whichever algorithm computes it.
//
// Everything here runs behind the direct door, and so allocates only inside door.Ordinary; see docs/doors.md.
//
// It is internal to gompi, and may change in any release.
package coll
