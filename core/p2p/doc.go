// Package p2p matches messages with receives and moves their bytes. The bindings, the collectives,
// windows and files all send through it. It sees no communicator, only a Channel.
//
// # Protocols
//
// A message takes one of three forms, whose packets are described in packet.go:
//
//	whole       one packet holds the envelope and the data
//	pushed      an offer (a request to send), and data packets right behind it
//	rendezvous  an offer; when a receive matches, the receiver fetches the data
//
// The first two are eager: the send completes without a receive. To fetch the data, the receiver copies
// them from a mapping of the sender's buffer (singlecopy.go) or has the kernel do so, and answers
// "taken"; or it answers "accept", and data packets follow. choice.go says when it does which. An eager
// send may also start as a rendezvous, and be pushed if its receive is late (recall.go).
//
// # Back-pressure
//
// A receiver always empties its rings, so an envelope is never stuck behind data that nobody wants
// yet. When it holds too much it marks the busiest rings congested, and their senders then use
// rendezvous alone, which keeps the data with them. If it then waits in vain, it takes more (overflow.go).
//
// Like every Go package of gompi, it is internal and may change in any release.
package p2p
