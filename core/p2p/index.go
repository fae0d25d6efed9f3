package p2p

import "gompi/internal/door"

// An index finds the oldest item with a given envelope in constant time. It is a hash table whose
// nodes live in the items. A bucket chains only the oldest node of each envelope, which heads a
// circular list of the younger ones. Many items with one envelope so do not slow the search for
// another.
type index[T any] struct {
	buckets   []*node[T]
	envelopes int
}

type node[T any] struct {
	envelope   envelope
	item       *T // nil while the node is in no index
	prev, next *node[T]
	chain      *node[T]
}

// link returns the pointer that leads to the oldest node of an envelope, or that would.
func (x *index[T]) link(v envelope) **node[T] {
	hash := (uint64(v.context) ^ v.label) * 0x9e3779b97f4a7c15
	link := &x.buckets[(hash>>32)*uint64(len(x.buckets))>>32]
	for *link != nil && (*link).envelope != v {
		link = &(*link).chain
	}
	return link
}

// oldest returns the first item added with an envelope, or nil.
func (x *index[T]) oldest(v envelope) *T {
	if x.envelopes == 0 {
		return nil
	}
	if n := *x.link(v); n != nil {
		return n.item
	}
	return nil
}

func (x *index[T]) add(n *node[T], v envelope, item *T) {
	if x.envelopes >= len(x.buckets)/2 {
		x.grow()
	}
	n.envelope, n.item, n.chain = v, item, nil
	link := x.link(v)
	if head := *link; head != nil {
		n.prev, n.next = head.prev, head
		head.prev.next, head.prev = n, n
		return
	}
	n.prev, n.next, *link = n, n, n
	x.envelopes++
}

func (x *index[T]) remove(n *node[T]) {
	n.item = nil
	n.prev.next, n.next.prev = n.next, n.prev
	switch link := x.link(n.envelope); {
	case *link != n:
	case n.next == n:
		*link = n.chain
		x.envelopes--
	default:
		n.next.chain, *link = n.chain, n.next
	}
}

func (x *index[T]) grow() {
	old := x.buckets
	x.buckets = door.Make[*node[T]](max(2*len(old), 64))
	for _, n := range old {
		for n != nil {
			next := n.chain
			n.chain, *x.link(n.envelope) = nil, n
			n = next
		}
	}
}
