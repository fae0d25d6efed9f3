package p2p

import (
	"gompi/internal/mem"
	"gompi/shmem"
)

// The kinds of packet. A packet has two header words and a payload; each comment gives the words,
// then the payload. An id is a transferID of the process that owns the transfer.
const (
	packetShort       uint8 = iota // context, label; the data
	packetRTS                      // context, label; an rts
	packetEagerData                // unused; the next data of the sender's current eager message
	packetCTS                      // send id, receive id. Asks for packetData.
	packetBulkCTS                  // send id, tag. Asks for the data as one network transfer.
	packetData                     // receive id; the next data of a rendezvous
	packetFIN                      // send id. The receiver needs nothing more from that send.
	packetCancel                   // send id. Asks the receiver to drop the RTS.
	packetCancelled                // send id. The RTS was dropped, as no receive had matched it.
	packetPulledFIN                // send id. A FIN that follows a CTS; see pullStalled.
	packetSynchronous              // context, label; send id, then the data. A short message that wants a FIN.
	packetRecall                   // ticket. That RTS has turned eager, and its data follow.
	packetHelp                     // send id; a sharedCopy
	packetNarrow                   // Give up the ring's wide area.
	packetNarrowed                 // I have, so free it.
	packetNotice                   // a word of a notice of package fault, how many more it has
	packetHello                    // the sender's Address. It opens a link between jobs.
	packetGoodbye                  // The sender, of another job, has finished with MPI.
	packetActive                   // a HandlerID, the bytes still to come; a part of an active message
)

// An rts is the payload of a request to send. It describes a message that is not short.
type rts struct {
	size        int
	send        transferID
	addr        mem.Addr       // the data's address in the sender, or 0 if they are not contiguous
	location    shmem.Location // where the receiver can map them, or 0
	ticket      uint32         // not 0 if the sender may recall the RTS; see recall.go
	eager       bool           // the data follow without a CTS
	synchronous bool           // it came as a packetSynchronous, so its sender waits for a FIN
	// deferred says that the message would have been eager but for back-pressure.
	deferred bool
}

func (o *rts) awaitsAnswer() bool { return !o.eager || o.synchronous }

// A controlPacket is a packet with no payload, such as a CTS or FIN, that waits in a backlog.
type controlPacket struct {
	kind uint8
	a, b transferID
}
