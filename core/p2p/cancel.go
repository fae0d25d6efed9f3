package p2p

// Cancel implements request.Operation. A receive is cancelled unless a message has matched it. A
// send is cancelled unless it was eager or a receive has matched it. Only the receiver knows that,
// so a send whose RTS has left asks it.
func (t *Transfer) Cancel() error {
	switch t.stage {
	case posted:
		t.endpoint.posted.remove(t)
		t.endpoint.Counters.Posted--
		t.cancelled()
	case queued:
		t.peer.backlog.envelopes.unlist(t)
		t.cancelled()
	case announced:
		t.peer.sendControl(packetCancel, t.id, 0)
	case idle, copying, receiving, pullable, sendingEager, recallable, claimed, recalled, streaming:
	}
	return nil
}

func (t *Transfer) cancelled() {
	if t.withdrawn == t.id+1 {
		t.fail(t.guard.Err())
		return
	}
	t.Status.Cancelled = true
	t.complete()
}

// onCancel drops an RTS that is still unexpected. If it has been matched, the sender already has an
// answer coming. RTSs are indexed by id only here, each once, so a program that cancels nothing
// pays nothing.
func (e *Endpoint) onCancel(p *Peer, send transferID) {
	for m := e.unexpected.last; m != nil && !m.searched; m = m.prev {
		if m.searched = true; m.rts.awaitsAnswer() {
			m.from.cancellable.Set(m.rts.send, m)
		}
	}
	if m, queued := p.cancellable.Get(send); queued {
		e.dequeue(m)
		e.discard(m)
		p.sendControl(packetCancelled, send, 0)
	}
}

// forgetRTS is called when the message's send can no longer be cancelled.
func (m *Message) forgetRTS() {
	if m.rts.awaitsAnswer() {
		m.from.cancellable.Delete(m.rts.send)
	}
}
