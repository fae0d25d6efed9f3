package p2p

import (
	"gompi/core/datatype"
	"gompi/core/request"
	"gompi/internal/door"
	"gompi/internal/mem"
	"gompi/shmem"
)

// slabLength is how many transfers or messages a pool grows by.
const slabLength = 32

// A transferID is a transfer's index in the low half, and in the high half a count of its uses, so
// that a late packet for an earlier use is recognised.
type transferID uint64

const nextUse transferID = 1 << 32

type stage uint8

const (
	idle         stage = iota
	posted             // a receive that no message has matched
	receiving          // one that waits for data
	pullable           // the same, and in Endpoint.accepted
	queued             // a send whose envelope waits for room
	sendingEager       // one whose offer is out and whose data follow
	announced          // one that waits for its receive
	recallable         // an eager one that was offered with a ticket, and is in Endpoint.recallable
	claimed            // the same, once its receive is known to have claimed the ticket
	recalled           // one that has claimed its own ticket, and waits for room to say so
	streaming          // one that was accepted
)

// A Transfer is one send or receive.
type Transfer struct {
	request.Request

	stage      stage
	mode       Mode
	scattered  bool     // the data are not in one piece, so the cursor walks them
	long       bool     // a send that is counted in Endpoint.longSends
	filed      bool     // see contextIndex
	data       mem.Addr // if they are in one piece
	size       int      // of the buffer; once a receive is matched, what it will keep
	moved      int
	length     int // of a receive's message
	envelope   envelope
	peer       *Peer
	endpoint   *Endpoint
	id         transferID
	remote     transferID // the other end of a rendezvous
	remoteData mem.Addr
	location   shmem.Location // at which a long send's data can be mapped, or 0
	ticket     uint32
	staging    mem.Addr  // of a bulk receive that cannot go straight to its buffer
	prev, next *Transfer // in a transferList, or next in the pool
	fold       Fold
	senderBusy bool // see IrecvFromBusy

	node       node[Transfer]
	age        uint64
	filedUnder Context

	buffer  datatype.Buffer // of a persistent transfer
	channel Channel         // of a persistent send
	dest    int
	buffers *SendBuffer // of a persistent buffered send
	room    *attachment // that a copy takes up
	flush   *flush      // the first that a copy holds up
	cursor  datatype.Cursor
}

// newTransfer returns an idle transfer whose request the caller must initialize.
func (e *Endpoint) newTransfer(mode Mode, v envelope, peer *Peer) *Transfer {
	if e.freeTransfers == nil {
		e.growTransfers()
	}
	t := e.freeTransfers
	e.freeTransfers = t.next
	if t.mode, t.envelope, t.peer = mode, v, peer; t.filed {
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

// aim points the transfer at the start of a buffer.
func (t *Transfer) setBuffer(b datatype.Buffer) {
	data, contiguous := b.Contiguous()
	t.data, t.scattered, t.size, t.moved = data, !contiguous, b.Size(), 0
	if t.scattered {
		t.cursor.Reset(b)
	}
}

// narrow confines a transfer that was just aimed to size bytes of its data, from offset on.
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

// Release returns the transfer to its pool. It is for package request.
func (t *Transfer) Release() {
	if t.mode == copied {
		t.room.vacate(t)
	}
	e := t.endpoint
	t.fold.Kernel, t.senderBusy = nil, false
	t.next, e.freeTransfers = e.freeTransfers, t
}
