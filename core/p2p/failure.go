package p2p

import "gompi/internal/door"

// A transfer fails when its channel's guard dooms it. That is checked as it starts, and for all pending
// ones after each failure or revocation. A transfer that has been matched between two live processes
// runs to its end, so nobody ever reads a buffer that its owner has got back.

// refuses reports whether a fast path must leave an operation to a Transfer, which will fail.
func (e *Endpoint) refuses(ch *Channel) bool { return e.Faults.Troubled && ch.Guard.Doomed() }

// fail completes a transfer that is in no list.
func (t *Transfer) fail(err error) {
	t.Status.Err, t.Status.Bytes = t.guard.Fail(err), 0
	t.complete()
}

// refuse fails a transfer that is starting if its whole channel has failed, and reports whether it did.
func (t *Transfer) refuse() bool {
	err := t.guard.Err()
	if err != nil {
		t.fail(err)
	}
	return err != nil
}

// reviewPosted is for a receive that has just been posted. The next poll decides on a doomed one, after
// it has looked for a message once, and after the caller has given the request its owner.
func (t *Transfer) reviewPosted() {
	if t.guard.Check(t.envelope.source()) != nil {
		t.endpoint.Faults.Review()
	}
}

// reviewTransfers runs after every failure, revocation and acknowledgement.
func (e *Endpoint) reviewTransfers() {
	for _, t := range e.transfers {
		switch t.Resume(); t.stage {
		case posted:
			t.reviewReceive()
		case queued, announced:
			if t.guard.Err() != nil && t.withdrawn != t.id+1 {
				// Only its receiver can tell whether it has been matched. If so, it succeeds.
				t.withdrawn = t.id + 1
				_ = t.Cancel() // a transfer's never fails
			}
		default:
		}
	}
}

func (t *Transfer) reviewReceive() {
	source := t.envelope.source()
	switch err := t.guard.Check(source); {
	case err == nil:
	case source == AnySource && t.guard.Err() == nil && t.Owner != nil && t.Then == nil:
		t.Interrupt() // the program holds the request, and may wait for it again
	default:
		t.endpoint.posted.remove(t)
		t.endpoint.Counters.Posted--
		t.fail(err)
	}
}

// Discard drops the unexpected messages of some contexts, in which nothing will be received any more. It
// leaves those that their senders have yet to finish or withdraw. It needs the ordinary door.
func (e *Endpoint) Discard(void func(Context) bool) {
	for m := e.unexpected.first; m != nil; {
		next := m.next
		if void(m.envelope.context) && m.fetch == nil && (m.from.ignored || m.whole() && !m.rts.synchronous) {
			e.dequeue(m)
			e.discard(m)
		}
		m = next
	}
}

// whole reports whether all the data of a message are here.
func (m *Message) whole() bool { return m.rts.eager && m.arrived == m.rts.size }

// onNotice takes the next word of a notice for the monitor, and how many are still to come.
func (p *Peer) onNotice(word, left uint64) {
	door.Ordinary(func() {
		if p.notice = append(p.notice, word); left == 0 {
			p.endpoint.Faults.Receive(p.Proc, p.notice)
			p.notice = nil
		}
	})
}
