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
	case idle, receiving, pullable, pushing, streaming:
	}
	return nil
}

func (t *Transfer) cancelled() {
	t.Status.Cancelled = true
	t.complete()
}

// onCancel withdraws an offer that is still unexpected. Otherwise its answer is on the way.
func (e *Engine) onCancel(p *Peer, send transferID) {
	for m := e.unexpected.last; m != nil; m = m.prev {
		if m.from == p && !m.offer.pushed && m.offer.send == send {
			e.dequeue(m)
			e.discard(m)
			p.notify(packetCancelled, send, 0)
			return
		}
	}
}
