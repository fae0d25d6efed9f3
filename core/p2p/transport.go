package p2p

import "gompi/internal/mem"

// A transport carries packets to one peer, reliably and in order. It is a pair of rings on this host
// and a link to another. newPeer chooses it once, and the protocols do not know which they have.
type transport interface {
	// Reserve returns where to write the payload of the next packet, or 0 if there is no room now.
	Reserve(size int) mem.Addr
	// Fill copies data to a reserved payload, with the stores that suit that memory.
	Fill(payload, data mem.Addr, n int)
	// Publish sends the packet whose payload was reserved last.
	Publish(kind uint8, a, b uint64, size int)
	// Packets returns a count that changes with every packet sent.
	Packets() uint32
	// Congested reports whether the peer has asked for no more eager messages.
	Congested() bool
	// SetCongested asks the same of the peer, or withdraws the request.
	SetCongested(congested bool)
	// acceptInBulk answers the RTS that t has matched, if the transport can move the data in one piece.
	acceptInBulk(t *Transfer) bool
}

// rings is the transport to a process on this host: the peer's rings out and in. The fast paths and
// the single-copy protocols exist only on one host, so they use those two directly.
type rings Peer

func (r *rings) Reserve(size int) mem.Addr                 { return r.out.Reserve(size) }
func (r *rings) Fill(payload, data mem.Addr, n int)        { r.out.Fill(payload, data, n) }
func (r *rings) Publish(kind uint8, a, b uint64, size int) { r.out.Publish(kind, a, b, size) }
func (r *rings) Packets() uint32                           { return r.out.Packets() }
func (r *rings) Congested() bool                           { return r.out.Congested() }
func (r *rings) SetCongested(congested bool)               { r.in.SetCongested(congested) }
func (*rings) acceptInBulk(*Transfer) bool                 { return false }

// These name each call of the interface once, for the test of the direct door's rules.

func (p *Peer) reserve(size int) mem.Addr {
	return p.transport.Reserve(size) //door:calls p2p.transport.Reserve
}

func (p *Peer) publish(kind uint8, a, b uint64, size int) {
	p.transport.Publish(kind, a, b, size) //door:calls p2p.transport.Publish
}

func (p *Peer) packets() uint32 {
	return p.transport.Packets() //door:calls p2p.transport.Packets
}

func (p *Peer) backPressured() bool {
	return p.transport.Congested() //door:calls p2p.transport.Congested
}

func (p *Peer) setCongested(congested bool) {
	p.congested = congested
	p.transport.SetCongested(congested) //door:calls p2p.transport.SetCongested
}
