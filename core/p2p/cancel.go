package p2p

// Cancel is for package request. A receive is cancelled unless a message has matched it. A send is
// cancelled unless it was eager or a receive has matched it, which only its receiver can tell.
func (t *Transfer) Cancel() error {
	switch t.stage {
	case posted:
		t.engine.posted.remove(t)
		t.engine.Counters.Posted--
		t.cancelled()
	case queued:
		t.peer.backlog.envelopes.unlist(t)
		t.cancelled()
	case offered:
		t.peer.notify(packetCancel, t.id, 0)
	case idle, receiving, pullable, pushing, recallable, claimed, recalled, streaming:
	}
	return nil
}

func (t *Transfer) cancelled() {
	t.Status.Cancelled = true
	t.complete()
}

// onCancel withdraws an offer that is still unexpected. Otherwise its answer is on the way.
// Offers are indexed only here, each once, so a program that cancels nothing pays nothing.
func (e *Engine) onCancel(p *Peer, send transferID) {
	for m := e.unexpected.last; m != nil && !m.searched; m = m.prev {
		if m.searched = true; m.offer.awaitsAnswer() {
			m.from.offers.Set(m.offer.send, m)
		}
	}
	if m, queued := p.offers.Get(send); queued {
		e.dequeue(m)
		e.discard(m)
		p.notify(packetCancelled, send, 0)
	}
}

// forgetOffer is called when the message's send can no longer be cancelled.
func (m *Message) forgetOffer() {
	if m.offer.awaitsAnswer() {
		m.from.offers.Delete(m.offer.send)
	}
}
