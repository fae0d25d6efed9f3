// Package shmem moves bytes between the processes of one host. It knows nothing of MPI: package p2p
// builds messages on its rings, and collectives and windows take memory from its heap. The
// processes of one job on the host are its members, numbered from 0.
//
// # Layout
//
// A job has one memfd on each host, called the segment. The file is sparse, so only what is used
// costs memory, and it vanishes with the last process that holds it. In order, it has:
//
//	the header       the job's number, the size of its rings, the end of the heap
//	cards            one for each member: its PID, CPUs and place in the machine (card.go)
//	control blocks   one for each member: its wake-up word, doorbells and wait state (inbox.go)
//	the pair table   where the two rings between each pair of members are (pairs.go)
//	the heap         rings, and memory for windows and collectives (heap.go)
//	adopted pages    far beyond the heap: the program's own buffers (adoption.go)
//
// A member's control block, and the rings in which it receives, are on its NUMA node.
//
// # Who may write
//
// Each word has one writer at a time. A writer fills its data and then publishes one word with
// StoreRelease; a reader loads that word before it looks at the data.
//
// The exceptions change by atomic operations alone: wake-up words, doorbells, the guest table, the
// pair table, a ring's Claims, a wait state's questions and the end of the heap.
//
// # Missed wake-ups
//
// A sender publishes a packet, and then reads whether the receiver is asleep or has stopped polling
// the ring. There is no fence between the two, because a fence would stall every message until its
// cache line arrives. So both sides can miss each other: the packet is still in the sender's store
// buffer when the receiver looks, and the sender has read the receiver's flag too early.
//
// The receiver covers that race. Its first sleep is short, and it checks the rings that it does not
// poll (Inbox.Sweep) before it sleeps and at every Inbox.Review.
//
// It is internal to gompi, and may change in any release.
package shmem
