package p2p

import (
	"gompi/internal/mem"
	"gompi/shmem"
)

// The kinds of packet, with what their cells' two words and their payloads hold. An id names a
// transfer in the process that made it.
const (
	packetShort       uint8 = iota // context, label; the data
	packetRTS                      // context, label; an offer
	packetEagerData                // nothing; the next data of the last pushed offer
	packetCTS                      // the send's id, the receive's id
	packetBulkCTS                  // the send's id, the tag of a bulk transfer
	packetData                     // the receive's id; the next data
	packetFIN                      // the send's id: the receiver needs no more of it
	packetCancel                   // the send's id
	packetCancelled                // the send's id: no receive had matched it
	packetPulledFIN                // the send's id: packetFIN after packetCTS, announced by an alert
	packetSynchronous              // context, label; the send's id, then the data: packetShort that wants a packetFIN
	packetRecall                   // the ticket of an offer whose data are now pushed
	packetHelp                     // the send's id; a sharedCopy
)

// An offer announces a message that does not come whole.
type rts struct {
	size        int
	send        transferID
	addr        mem.Addr       // of the data in the sender's memory, or 0 if they are not in one piece
	location    shmem.Location // at which the receiver can map them, or 0
	ticket      uint32         // if the sender may recall the offer; otherwise 0
	eager       bool
	synchronous bool // it came whole, and its sender waits to hear that it was matched
	// deferred says that the data would have been pushed, but for back-pressure.
	deferred bool
}

func (o *rts) awaitsAnswer() bool { return !o.eager || o.synchronous }

// A note is a packet with no payload that waits for room in a ring.
type controlPacket struct {
	kind uint8
	a, b transferID
}
