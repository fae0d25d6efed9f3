// Package board runs blocking collectives in the shared memory of one host, with no messages.
// Package coll decides which teams get a board and which algorithm a call uses.
//
// Like every Go package of gompi, it is internal and may change in any release.
package board
