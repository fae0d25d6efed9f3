// Package fabric carries packets between hosts, over a libfabric endpoint of reliable datagrams. It
// gives package p2p what a shmem ring gives it: packets in order, a bounded window, and a way for the
// receiver to say that it is congested. Large payloads skip the packets, and go from buffer to buffer
// as tagged messages.
//
// The package holds the protocol and no C. The calls of libfabric are behind Provider, which the C
// boundary supplies and tests replace.
//
// It is internal to gompi, and may change in any release.
package fabric
