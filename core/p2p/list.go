package p2p

// A transferList is a doubly linked list of transfers. A transfer is in at most one, which its
// stage tells.
type transferList struct{ first, last *Transfer }

func (l *transferList) add(t *Transfer) {
	t.prev, t.next = l.last, nil
	if l.last == nil {
		l.first = t
	} else {
		l.last.next = t
	}
	l.last = t
}

func (l *transferList) unlist(t *Transfer) {
	if t.prev == nil {
		l.first = t.next
	} else {
		t.prev.next = t.next
	}
	if t.next == nil {
		l.last = t.prev
	} else {
		t.next.prev = t.prev
	}
}
