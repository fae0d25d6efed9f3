// Package p2p matches messages with receives and moves their bytes. The bindings, the collectives,
// windows and files all send through it. It sees no communicator, only a Channel.
//
// # Protocols
//
// A message takes one of three forms, whose packets are described in packet.go:
//
//	whole       one packet holds the envelope and the data
//	pushed      an offer, and data packets right behind it
//	rendezvous  an offer; when a receive matches, an accept; then data packets
//
// The first two are eager: the send completes without a receive. Both ends copy at once, a packet
// at a time, straight between the user's buffers and the ring. A receiver whose sender is not
// running reads a rendezvous through the kernel instead, and answers "taken".
//
// # Back-pressure
//
// A receiver always empties its rings, so an envelope is never stuck behind data that nobody wants
// yet. When it holds too much it marks the busiest rings congested, and their senders then use
// rendezvous alone, which keeps the data with them. If it then waits in vain, it takes more (overflow.go).
//
// Like every Go package of gompi, it is internal and may change in any release.
package p2p
