// Package p2p matches messages with receives and moves their bytes. The bindings, collectives,
// windows and files all send through it. It knows no communicators, only Channels.
//
// An Endpoint holds a rank's state, with a Peer for each process that it has talked to. A Transfer
// is one send or receive, and a Message is one that arrived before its receive. Packets reach a
// peer through its transport: rings in shared memory, or a link to another host.
//
// # Protocols
//
// A message uses one of three protocols. packet.go lists their packets.
//
//	short       one packet holds the envelope and the data
//	eager       a request to send (RTS) holds the envelope, and data packets follow at once
//	rendezvous  an RTS alone; the data move only when a receive has matched it
//
// A short or eager send completes without a receive. The receiver of a rendezvous either copies the
// data itself, from a mapping of the sender's buffer (singlecopy.go) or through the kernel, and
// answers FIN; or it answers clear to send (CTS), and data packets follow. choice.go decides which.
//
// A send of eager size may start as a rendezvous, to save a copy, and turn eager if its receive is
// late (recall.go).
//
// # Ordering
//
// The envelopes to one peer leave in the order of their sends and are matched in the order of their
// arrival, which gives MPI's rule that messages do not overtake each other.
//
// # Back-pressure
//
// A receiver always empties its rings, so an envelope is never stuck behind data that nobody wants
// yet. When its unexpected messages exceed a limit, it marks the busiest senders as congested
// (congestion.go). They then use only rendezvous, which leaves the data with them. If that makes
// the receiver wait in vain, it raises its limit (overflow.go).
//
// It is internal to gompi, and may change in any release.
package p2p
