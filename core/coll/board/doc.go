// Package board runs blocking collectives in the shared memory of one host, with no messages. Package
// coll decides which teams get a board, and which algorithm a call uses.
//
// A board is one block of shared memory with a slot for each rank:
//
//	board:  header | slot of rank 0 | slot of rank 1 | ... | exchange buffers
//	slot:   done | sleepers | cell 0 ... cell 63 | area
//
// Ranks communicate by posts. A post is some data that one rank writes, in its own slot, for any others to
// read. All ranks make their blocking collectives in the same order, so posts need no matching: the number
// of the call and the number of the post within it make a stamp, and the stamp says which cell to watch.
//
//	Part      Writer                 Holds
//	cell      the slot's owner       a post's stamp, where its data is, and the data itself if that fits
//	area      the slot's owner       the data of longer posts, as a circular buffer
//	done      the slot's owner       the stamp up to which the owner has finished reading others' posts
//	sleepers  a rank going to sleep  a bit for each rank that the owner must wake when it writes a flag
//
// A writer fills in the data and the rest of the cell, and stores the stamp last, so a rank that is killed
// at any point leaves either a whole post or none. It reuses a cell, or a part of the area, only when the
// readers of the post that was there are done with it. That also bounds how far one rank can run ahead.
//
// The algorithms pass data along a tree.Tree, whose groups follow the caches, NUMA nodes and sockets. A team
// that is small and within one cache has a tree of one group, in which every rank reads every other directly.
//
// Read post.go, call.go and wait.go for the mechanism, and then reduce_tree.go for the simplest algorithm.
//
// It is internal to gompi, and may change in any release.
package board
