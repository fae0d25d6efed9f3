package p2p

// A postedQueue holds the receives that wait for a message.
//
// Most messages match the oldest receive, so receives start in a plain list and nothing is hashed.
// A receive that a message fails to match moves from the list to the index, once. Every indexed
// receive is thus older than every listed one, and matching takes amortized constant time.
type postedQueue struct {
	transferList
	index   index[Transfer]
	indexed [patterns]int
	moves   uint64
}

// take removes and returns the oldest receive that matches a message, or nil.
func (q *postedQueue) take(message envelope) *Transfer {
	if q.index.envelopes != 0 {
		if t := q.oldestIndexed(message); t != nil {
			q.remove(t)
			return t
		}
	}
	for t := q.first; t != nil; t = q.first {
		q.unlist(t)
		if t.envelope.selects(message) {
			return t
		}
		q.moves++
		t.age = q.moves
		q.indexed[t.envelope.pattern()]++
		q.index.add(&t.node, t.envelope, t)
	}
	return nil
}

func (q *postedQueue) oldestIndexed(message envelope) (oldest *Transfer) {
	for p := range pattern(patterns) {
		if q.indexed[p] == 0 {
			continue
		}
		if t := q.index.oldest(message.as(p)); t != nil && (oldest == nil || t.age < oldest.age) {
			oldest = t
		}
	}
	return oldest
}

func (q *postedQueue) remove(t *Transfer) {
	if t.node.item == nil {
		q.unlist(t)
		return
	}
	q.indexed[t.envelope.pattern()]--
	q.index.remove(&t.node)
}
