package p2p

import (
	"gompi/core/request"
	"gompi/internal/door"
	"gompi/internal/mem"
	"gompi/shmem"
)

// A Message is an unexpected message: one that arrived before its receive. A matched probe hands
// one out, for IrecvMessage.
type Message struct {
	owner      any // set by Claim
	envelope   envelope
	from       *Peer
	rts        rts      // a short message is described as an eager one
	data       mem.Addr // a copy of eager data; 0 if there are none, or there was no memory
	arrived    int      // bytes of data so far
	fetch      *fetch   // set while the data of a deferred message are on their way
	searched   bool     // onCancel has indexed it, and all older messages
	prev, next *Message
	nodes      [patterns]node[Message]
}

// Status returns what a probe says of the message.
func (m *Message) Status() request.Status {
	return request.Status{Source: m.envelope.source(), Tag: m.envelope.tag(), Bytes: m.rts.size}
}

// weight returns the bytes of memory that the message takes up.
func (m *Message) weight() int {
	if m.rts.eager {
		return mem.SizeOf[Message]() + m.rts.size
	}
	return mem.SizeOf[Message]()
}

// hold adds a message to the unexpected queue.
func (e *Endpoint) hold(from *Peer, v envelope, o *rts) *Message {
	if e.freeMessages == nil {
		e.growMessages()
	}
	m := e.freeMessages
	e.freeMessages = m.next
	m.envelope, m.from, m.rts, m.data, m.arrived = v, from, *o, 0, 0
	e.unexpected.add(m)
	e.Counters.Unexpected++
	if e.heldEvents.held.Watched() {
		e.raiseHeld(m)
	}
	if o.eager && o.size > 0 {
		m.data = e.Arena.Alloc(o.size)
	}
	e.charge(from, m.weight())
	return m
}

// makeRoom turns an unexpected rendezvous into an eager message, whose data are about to arrive.
func (e *Endpoint) makeRoom(m *Message) {
	m.rts.eager, m.data = true, e.Arena.Alloc(m.rts.size)
	e.charge(m.from, m.rts.size)
}

// charge counts unexpected bytes against their sender, and applies back-pressure above the limit.
func (e *Endpoint) charge(from *Peer, bytes int) {
	e.Counters.UnexpectedBytes += bytes
	from.held += bytes
	if e.Counters.UnexpectedBytes > e.Settings.UnexpectedLimit && !from.congested {
		e.pushBack(from)
	}
}

// fill adds the next data of an eager message, and reports whether it is all there.
func (m *Message) fill(data mem.Addr, n int) bool {
	if m.data != 0 {
		shmem.Copy(m.data.Add(m.arrived), data, n)
	}
	m.arrived += n
	return m.arrived == m.rts.size
}

func (e *Endpoint) dequeue(m *Message) {
	e.unexpected.remove(m)
	e.Counters.Unexpected--
	if m.searched {
		m.forgetRTS()
		m.searched = false
	}
}

// discard frees a message that has left the queue.
func (e *Endpoint) discard(m *Message) {
	if m.data != 0 {
		e.Arena.Free(m.data, m.rts.size)
	}
	e.Counters.UnexpectedBytes -= m.weight()
	m.from.held -= m.weight()
	if len(e.congested) != 0 {
		e.easeBackPressure(m.from)
	}
	m.owner, m.next, e.freeMessages = nil, e.freeMessages, m
}

func (e *Endpoint) growMessages() {
	slab := door.Make[Message](slabLength)
	e.messages = door.Append(e.messages, slab)
	for i := range slab {
		slab[i].next, e.freeMessages = e.freeMessages, &slab[i]
	}
}
