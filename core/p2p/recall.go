package p2p

import "gompi/shmem"

// A recall turns a rendezvous back into an eager send.
//
// A send of eager size must complete without its receive. Sending it eagerly takes two copies,
// however, and if the ring is full the rest waits until the sender's next MPI call. So such a send
// may start as a rendezvous whose RTS has a ticket: a word of shared memory that only one side can
// claim. A receive claims the ticket before it acts on the RTS. A sender that has waited about as
// long as a copy takes claims the ticket itself, and sends the data eagerly after all.

// A sender recalls after pollsPerRecall polls. A poll that moves nothing counts for idleWeight
// more, since the sender then has nothing better to do than copy.
const pollsPerRecall, idleWeight = 4096, 16

// tickets is the state of the tickets between this rank and one peer.
type tickets struct {
	issued uint32 // the last ticket that we issued
	open   uint32 // a bit for each of our tickets that the peer may still use
	// awaiting says, for each of the peer's tickets, where the data go if the peer recalls it.
	awaiting [shmem.Tickets]destination
}

// A destination is where eager data go: a receive or, if none has matched, an unexpected message.
type destination struct {
	receive *Transfer
	message *Message
}

// wantsTicket reports whether a send of eager size should start as a rendezvous, and a ticket is
// free.
func (t *Transfer) wantsTicket() bool {
	p := t.peer
	return t.size > longPacket && !t.scattered && p.Local && p != t.endpoint.self &&
		(t.long && t.location != 0 || !p.out.HasRoom(t.size)) &&
		p.tickets.open&ticketBit(nextTicket(p.tickets.issued)) == 0
}

// nextTicket skips 0, which stands for no ticket.
func nextTicket(ticket uint32) uint32 { return max(ticket+1, 1) }

func ticketBit(ticket uint32) uint32 { return 1 << (ticket % shmem.Tickets) }

func (t *Transfer) issueTicket() uint32 {
	ts := &t.peer.tickets
	ts.issued = nextTicket(ts.issued)
	ts.open |= ticketBit(ts.issued)
	t.ticket = ts.issued
	return t.ticket
}

// closeTicket frees a ticket once the receiver has answered the RTS, or the recall has been sent.
func (t *Transfer) closeTicket() {
	if t.stage == recallable {
		t.endpoint.recallable.unlist(t)
	}
	t.peer.tickets.open &^= ticketBit(t.ticket)
	t.ticket = 0
}

// addRecallable lists a send whose RTS has just left with a ticket.
func (e *Endpoint) addRecallable(t *Transfer) {
	if e.recallable.first == nil {
		e.pollsWaited = 0
	}
	e.recallable.add(t)
}

// countPoll ends each poll while some send is recallable. It reports whether anything has moved.
func (e *Endpoint) countPoll(moved bool) bool {
	if e.pollsWaited++; !moved {
		e.pollsWaited += idleWeight
	}
	return e.pollsWaited >= pollsPerRecall && e.recall() || moved
}

// recall turns eager every send whose ticket is still unclaimed, and reports whether there were
// any.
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

// claim reports whether a receive may act on an RTS. If not, the sender has recalled it, and the
// receive waits for eager data.
func (t *Transfer) claim(o *rts) bool {
	p := t.peer
	if o.ticket == 0 || p.in.Claims().ClaimTicket(o.ticket) {
		return true
	}
	p.tickets.awaiting[o.ticket%shmem.Tickets] = destination{receive: t}
	return false
}

// onRecall prepares for the eager data of a recalled RTS.
func (e *Endpoint) onRecall(p *Peer, ticket uint32) {
	p.eagerTo = p.tickets.awaiting[ticket%shmem.Tickets]
	if m := p.eagerTo.message; m != nil {
		m.forgetRTS()
		e.makeRoom(m)
	}
}
