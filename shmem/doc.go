// Package shmem moves bytes between the processes of one host. It knows nothing of MPI: package
// p2p builds messages on its rings, and collectives and windows take memory from its heap.
//
// # Layout
//
// A job has one memfd on each host, called the segment. The file is sparse, so only what is used
// costs memory, and it vanishes with the last process that holds it.
//
//	header | a Card for each member | a porch for each | where each pair's rings are | heap
//
// A porch has a member's bell, doorbells, guest table and vigil. It is placed on the member's NUMA node,
// and so are the rings in which the member receives; pairs.go says where those are.
//
// # Rules
//
// Each word has one writer at a time, apart from bells, doorbells, the guest table, the places of rings,
// a vigil's questions and the heap's end, which change by atomic operations alone. A writer fills its data and
// then publishes one word with StoreRelease; a reader loads that word before it looks at the data.
//
// A sender publishes and then reads whether the receiver sleeps or has stopped watching the ring,
// with no fence in between: a fence would stall each message until its cache line arrives. So the
// receiver may miss a cell that is still in the sender's store buffer while the sender misses the
// receiver's flag. The receiver pays for that instead. Its first sleep is a short nap, and it
// sweeps the rings that it does not watch before it sleeps and at every review.
//
// Like every Go package of gompi, it is internal and may change in any release.
package shmem
