package p2p

import (
	"gompi/core/datatype"
	"gompi/core/fault"
	"gompi/core/progress"
	"gompi/core/request"
	"gompi/internal/door"
	"gompi/internal/mem"
	"gompi/shmem"
)

// slabLength is how many transfers or messages a pool grows by.
const slabLength = 32

// A transferID names a transfer in packets. The low half is its index in Endpoint.transfers. The
// high half counts its uses, so that a late packet for an earlier use is recognised.
type transferID uint64

const nextUse transferID = 1 << 32

// A stage says what a transfer waits for. The order matters: those after posted involve a peer, and
// those from queued on are sends.
type stage uint8

const (
	idle         stage = iota
	posted             // a receive that no message has matched
	copying            // a matched receive whose job will get the data; see unlocked.go
	receiving          // a matched receive that waits for data
	pullable           // the same, but it could pull them, and is in Endpoint.accepted
	queued             // a send whose envelope waits in the backlog
	sendingEager       // a send whose eager data are leaving
	announced          // a send whose RTS has left, and that waits for a CTS or FIN
	recallable         // the same with a ticket (recall.go), in Endpoint.recallable
	claimed            // the same, once the receiver is known to have claimed the ticket
	recalled           // a send that claimed its own ticket, and waits for room to say so
	streaming          // a send that has had its CTS, and whose data are leaving
)

// A Transfer is one send or receive.
type Transfer struct {
	request.Request

	stage      stage
	mode       Mode
	scattered  bool     // the data are not contiguous, so cursor walks them
	long       bool     // a send that is counted in Endpoint.longSends
	filed      bool     // see contextIndex
	data       mem.Addr // the buffer, if it is contiguous
	size       int      // bytes in the buffer; for a matched receive, the bytes that it keeps
	moved      int      // bytes sent or received so far
	length     int      // bytes in the message that a receive has matched
	envelope   envelope
	peer       *Peer
	guard      *fault.Guard
	endpoint   *Endpoint
	id         transferID
	remote     transferID     // the other end of a rendezvous
	remoteData mem.Addr       // the address of that end's data in the sender, or 0
	location   shmem.Location // where a long send's data can be mapped, or 0
	ticket     uint32         // see recall.go
	staging    mem.Addr       // scratch memory of a bulk receive, or 0
	prev, next *Transfer      // in a transferList, or next in the pool
	fold       Fold
	senderBusy bool       // see IrecvFromBusy
	withdrawn  transferID // the use that is being cancelled because its guard has doomed it, plus 1

	job progress.Job // of a receive in stage copying

	node       node[Transfer] // in the posted queue's index
	age        uint64         // orders the receives in that index
	filedUnder Context        // see contextIndex

	buffer  datatype.Buffer // of a persistent transfer
	channel Channel         // of a persistent send
	dest    int
	buffers *SendBuffer // of a persistent buffered send
	room    *attachment // the attached buffer that a copy counts against
	flush   *flush      // the oldest flush that waits for a copy
	cursor  datatype.Cursor
}

// newTransfer returns an idle transfer whose request the caller must initialize.
func (e *Endpoint) newTransfer(mode Mode, v envelope, peer *Peer, guard *fault.Guard) *Transfer {
	if e.freeTransfers == nil {
		e.growTransfers()
	}
	t := e.freeTransfers
	e.freeTransfers = t.next
	if t.mode, t.envelope, t.peer, t.guard = mode, v, peer, guard; t.filed {
		e.byContext.invalidate(t)
	}
	return t
}

func (e *Endpoint) growTransfers() {
	slab := door.Make[Transfer](slabLength)
	for i := range slab {
		t := &slab[i]
		t.endpoint, t.id = e, transferID(len(e.transfers))
		e.transfers = door.Append(e.transfers, t)
		e.byContext.invalidate(t)
		t.next, e.freeTransfers = e.freeTransfers, t
	}
}

// transfer returns the transfer that a packet names, or nil if that use of it has ended.
func (e *Endpoint) transfer(id transferID) *Transfer {
	if t := e.transfers[uint32(id)]; t.id == id {
		return t
	}
	return nil
}

// setBuffer points the transfer at the start of a buffer.
func (t *Transfer) setBuffer(b datatype.Buffer) {
	data, contiguous := b.Contiguous()
	t.data, t.scattered, t.size, t.moved = data, !contiguous, b.Size(), 0
	if t.scattered {
		t.cursor.Reset(b)
	}
}

// narrow follows setBuffer, and confines the transfer to size bytes of the data from offset on.
func (t *Transfer) narrow(offset, size int) {
	t.data, t.size = t.data.Add(offset), size
	if t.scattered {
		t.cursor.Seek(offset)
	}
}

func (t *Transfer) complete() {
	if t.stage = idle; t.long {
		t.endLong()
	}
	t.id += nextUse
	t.Complete()
}

// Release implements request.Operation. It returns the transfer to its pool.
func (t *Transfer) Release() {
	if t.mode == copied {
		t.room.vacate(t)
	}
	e := t.endpoint
	t.fold.Kernel, t.senderBusy = nil, false
	t.next, e.freeTransfers = e.freeTransfers, t
}
