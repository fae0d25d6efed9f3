package p2p

import "gompi/shmem"

// An eager send must complete without its receive, so it would have to go through the ring. But that is
// two copies, and a full ring holds it up until the sender's next call. So it may be offered like a
// rendezvous, with a ticket. A receive claims the ticket before it accepts the offer. A sender that has
// waited for about as long as a copy takes claims the ticket itself, and then pushes the data after all.

// A sender recalls its offers after so many polls. One in which nothing moves counts for several: the
// sender then has nothing better to do than to copy.
const pollsPerRecall, idleWeight = 4096, 16

// tickets is the state of the offers with tickets between this rank and a peer.
type tickets struct {
	issued uint32
	open   uint32 // a bit for each of our tickets that the peer may still think of
	// awaiting is where the data of each of the peer's offers go, if it recalls them.
	awaiting [shmem.Tickets]destination
}

// A destination is a receive or, failing that, an unexpected message.
type destination struct {
	receive *Transfer
	message *Message
}

// wantsTicket reports whether an eager send had better be offered than pushed, and can be.
func (t *Transfer) wantsTicket() bool {
	p := t.peer
	return t.size > longPacket && !t.scattered && p.Local && p != t.endpoint.self &&
		(t.long && t.location != 0 || !p.out.HasRoom(t.size)) &&
		p.tickets.open&ticketBit(nextTicket(p.tickets.issued)) == 0
}

// nextTicket passes over 0, which stands for no ticket.
func nextTicket(ticket uint32) uint32 { return max(ticket+1, 1) }

func ticketBit(ticket uint32) uint32 { return 1 << (ticket % shmem.Tickets) }

func (t *Transfer) issueTicket() uint32 {
	ts := &t.peer.tickets
	ts.issued = nextTicket(ts.issued)
	ts.open |= ticketBit(ts.issued)
	t.ticket = ts.issued
	return t.ticket
}

// closeTicket is called when the receiver has answered the offer, or is told of its recall.
func (t *Transfer) closeTicket() {
	if t.stage == recallable {
		t.endpoint.recallable.unlist(t)
	}
	t.peer.tickets.open &^= ticketBit(t.ticket)
	t.ticket = 0
}

// addRecallable is for a send whose offer has just left with a ticket.
func (e *Endpoint) addRecallable(t *Transfer) {
	if e.recallable.first == nil {
		e.pollsWaited = 0
	}
	e.recallable.add(t)
}

// countPoll follows a poll while offers can be recalled. It reports whether anything has moved.
func (e *Endpoint) countPoll(moved bool) bool {
	if e.pollsWaited++; !moved {
		e.pollsWaited += idleWeight
	}
	return e.pollsWaited >= pollsPerRecall && e.recall() || moved
}

// recall takes back the offers that no receive has claimed, and reports whether there were any.
func (e *Endpoint) recall() (some bool) {
	for t := e.recallable.first; t != nil; t = e.recallable.first {
		e.recallable.unlist(t)
		p := t.peer
		if t.stage = claimed; p.out.Claims().ClaimTicket(t.ticket) {
			t.stage, some = recalled, true
			p.backlog.envelopes.add(t)
			p.flush()
		}
	}
	return some
}

// claim reports whether a receive may accept an offer. Otherwise the data are about to be pushed.
func (t *Transfer) claim(o *rts) bool {
	p := t.peer
	if o.ticket == 0 || p.in.Claims().ClaimTicket(o.ticket) {
		return true
	}
	p.tickets.awaiting[o.ticket%shmem.Tickets] = destination{receive: t}
	return false
}

// onRecall prepares for the pushed data of an offer.
func (e *Endpoint) onRecall(p *Peer, ticket uint32) {
	p.eagerTo = p.tickets.awaiting[ticket%shmem.Tickets]
	if m := p.eagerTo.message; m != nil {
		m.forgetRTS()
		e.makeRoom(m)
	}
}
