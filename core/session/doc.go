// Package session assembles a rank: it joins the job, builds the engines, and holds the state of
// the world model, of MPI sessions and of connections to other jobs. The C boundary keeps one Rank
// for the process.
//
// It is internal to gompi, and may change in any release.
package session
