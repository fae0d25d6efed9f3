package p2p

// An unexpectedQueue holds the messages that came before their receives, in order of arrival.
//
// It is indexed lazily, and separately for each pattern of wildcards. A search first looks in the
// index. It then walks the messages that no search with its pattern has seen, and indexes those
// that do not match. So a program that receives in order hashes nothing, and no message is hashed
// twice for one pattern.
type unexpectedQueue struct {
	first, last *Message
	unseen      [patterns]*Message // the oldest message not indexed for each pattern
	index       index[Message]
}

func (q *unexpectedQueue) add(m *Message) {
	m.prev, m.next = q.last, nil
	if q.last == nil {
		q.first = m
	} else {
		q.last.next = m
	}
	q.last = m
	for p := range q.unseen {
		if q.unseen[p] == nil {
			q.unseen[p] = m
		}
	}
}

// find returns the oldest message that a receive would match, or nil.
func (q *unexpectedQueue) find(receive envelope) *Message {
	if q.first == nil {
		return nil
	}
	return q.search(receive)
}

func (q *unexpectedQueue) search(receive envelope) *Message {
	if m := q.index.oldest(receive); m != nil {
		return m
	}
	p := receive.pattern()
	for m := q.unseen[p]; m != nil; m = m.next {
		seen := m.envelope.as(p)
		if seen == receive {
			return m
		}
		q.index.add(&m.nodes[p], seen, m)
		q.unseen[p] = m.next
	}
	return nil
}

func (q *unexpectedQueue) remove(m *Message) {
	for p := range q.unseen {
		if q.unseen[p] == m {
			q.unseen[p] = m.next
		}
		if m.nodes[p].item != nil {
			q.index.remove(&m.nodes[p])
		}
	}
	if m.prev == nil {
		q.first = m.next
	} else {
		m.prev.next = m.next
	}
	if m.next == nil {
		q.last = m.prev
	} else {
		m.next.prev = m.prev
	}
}
