package coll

import (
	"gompi/core/coll/tree"
	"gompi/core/datatype"
)

// A subgroup is the ranks among which an algorithm runs: a whole team, or the leaders at one level of
// its hierarchy. Members are numbered from 0.
type subgroup struct {
	size int
	me   int
	root int // the member that an operation with a root starts from or ends at

	leaders  []int // each member's rank, or nil if those are the same
	rootRank int   // replaces the root's entry
	distant  bool  // the members are on different hosts
}

// everyone returns the subgroup of all ranks.
func (t *Team) everyone(root int) subgroup {
	return subgroup{size: t.size, me: t.Rank(), root: root, rootRank: root, distant: t.distant}
}

func (c *subgroup) rank(member int) int {
	switch {
	case c.leaders == nil:
		return member
	case member == c.root:
		return c.rootRank
	}
	return c.leaders[member]
}

// after returns the member k places after this one, for k up to the size. Ranks that address their
// peers in this order do not all turn to the same one at once.
func (c *subgroup) after(k int) int {
	if k += c.me; k >= c.size {
		return k - c.size
	}
	return k
}

// sendToPartners sends b to the members that hear from this one when the halves of a range swap.
func (p *plan) sendToPartners(c *subgroup, f tree.Range, b datatype.Buffer) {
	if peer := f.Partner(c.me); f.Partner(peer) == c.me {
		p.Send(b, c.rank(peer))
	}
	if odd := f.Mid - 1; c.me == f.Hi-1 && (f.Hi-f.Lo)%2 == 1 {
		p.Send(b, c.rank(odd))
	}
}
