package fabric

import (
	"fmt"

	"gompi/internal/door"
	"gompi/internal/mem"
)

// window is how many packets may be on their way over a link. It bounds what a provider must hold
// for a rank that is outside MPI.
const window = 32

// A Link is an endpoint's connection to one other rank. Its counts are modulo 2^32.
type Link struct {
	// Rank is the rank at the other end. For a process of another job, it is the number that Resolve gave.
	Rank int

	endpoint    *Endpoint
	job         uint64 // the peer's
	host        string
	destination int
	resolved    bool

	sent         uint32
	acknowledged uint32
	warned       uint32     // the latest of the peer's warnings
	reserved     *operation // the next packet
	waiting      queue      // for the provider to take them
	stalled      bool       // listed as such

	sequenced uint32
	early     *operation // packets reported before an earlier one, in order
	consumed  uint32
	reported  uint32
	warnings  uint32

	silence  int  // ticks since we heard from it
	inFlight int  // its part of Endpoint.inFlight
	lost     bool // it has been listed in Endpoint.lost
	closed   bool
}

// Link returns the link to a rank. Making one sends nothing.
func (e *Endpoint) Link(rank int) *Link {
	l := e.byRank[rank]
	if l == nil {
		l = door.New[Link]()
		l.Rank, l.endpoint, l.job = rank, e, e.job.ID
		e.byRank[rank] = l
	}
	return l
}

func (l *Link) String() string { return fmt.Sprintf("rank %d on %s", l.Rank, l.host) }

// resolve looks the peer up, if that is still to do and can be done. It waits for the first packet
// in either direction, so that a rank of a large job asks only for the few that it talks to.
func (l *Link) resolve() {
	if !l.resolved && !l.endpoint.leaving && !l.Foreign() {
		door.Ordinary(l.lookUp)
	}
}

func (l *Link) lookUp() {
	e := l.endpoint
	host, address, err := e.job.LookUp(l.Rank)
	if err != nil {
		e.fail(fmt.Sprintf("looking up rank %d: %v", l.Rank, err))
	}
	l.host = host
	l.insert(address)
}

func (l *Link) insert(address []byte) {
	var code int
	e := l.endpoint
	l.resolved = true
	e.links = append(e.links, l)
	if l.destination, code = e.provider.Insert(address); code != 0 {
		e.failed(l, code)
	}
}

// Packets counts the packets sent.
func (l *Link) Packets() uint32 { return l.sent }

// Reserve returns where to write the next packet's payload, which Publish must then send. It returns
// 0 if the window is full, or if every buffer is in use and no more can be had.
func (l *Link) Reserve() mem.Addr {
	if l.sent-l.acknowledged >= window || !l.endpoint.has(&l.endpoint.packets) {
		return 0
	}
	l.reserved = l.endpoint.get(&l.endpoint.packets)
	return (*Packet)(l.reserved).Payload()
}

// Publish sends the packet that was reserved last, with a payload of this size.
func (l *Link) Publish(kind uint8, a, b uint64, size int) {
	l.sent++
	h := (*Packet)(l.reserved).Header()
	h.number, h.isReport, h.wantsReply, h.Kind, h.A, h.B = l.sent, false, false, kind, a, b
	l.sendPacket(l.reserved, size)
}

func (l *Link) report(wantsReply bool) {
	o := l.endpoint.get(&l.endpoint.reports)
	h := (*Packet)(o).Header()
	h.isReport, h.wantsReply = true, wantsReply
	l.sendPacket(o, 0)
}

func (l *Link) sendPacket(o *operation, payload int) {
	e, h := l.endpoint, (*Packet)(o).Header()
	h.job, h.fromJob, h.from, h.consumed, h.warnings = l.job, e.job.ID, int32(e.job.Rank), l.consumed, l.warnings
	l.reported = l.consumed
	o.Verb, o.Size = Send, headerSize+payload
	l.start(o)
}

// start hands an operation to the provider, now or when it has taken those before.
func (l *Link) start(o *operation) {
	e := l.endpoint
	if l.resolve(); l.closed || !l.resolved {
		o.release()
		return
	}
	o.link, o.Destination = l, l.destination
	l.waiting.add(o)
	if l.stalled {
		return
	}
	if l.drain(); l.waiting.first != nil {
		l.stalled, e.stalled = true, door.Append(e.stalled, l)
	}
}

func (l *Link) drain() {
	for e := l.endpoint; l.waiting.first != nil && e.post(l.waiting.first); {
		l.waiting.take()
		e.inFlight++
		l.inFlight++
	}
}

// hear takes note of what any packet reports. Reports may overtake each other.
func (l *Link) hear(h *Header) {
	l.silence = 0
	if int32(h.consumed-l.acknowledged) > 0 {
		l.acknowledged = h.consumed
	}
	if int32(h.warnings-l.warned) > 0 {
		l.warned = h.warnings
	}
	if h.wantsReply {
		l.report(false)
	}
}

// sequence passes a packet on, once all before it have been.
func (l *Link) sequence(o *operation) {
	at := &l.early
	for *at != nil && int32(numberOf(*at)-numberOf(o)) < 0 {
		at = &(*at).next
	}
	o.next, *at = *at, o
	for l.early != nil && numberOf(l.early) == l.sequenced+1 {
		o, l.early = l.early, l.early.next
		l.sequenced++
		l.endpoint.arrived.add(o)
	}
}

func numberOf(o *operation) uint32 { return (*Packet)(o).Header().number }

// Congested reports whether the peer has asked us to hold back.
func (l *Link) Congested() bool { return l.warned&1 != 0 }

// SetCongested asks the peer to hold back, or withdraws that request. Packets still flow.
func (l *Link) SetCongested(congested bool) {
	if congested != (l.warnings&1 != 0) {
		l.warnings++
		l.report(false)
	}
}
