package coll

import (
	"gompi/core/coll/tree"
	"gompi/core/datatype"
)

// A subgroup is the ranks among which an algorithm runs: a whole team, or the leaders at one level of its
// hierarchy. Algorithms number them from 0 and call them members.
type subgroup struct {
	size int
	me   int
	root int // the member at which an operation with a root starts or ends

	ranks    []int // each member's rank in the team, or nil if the two are the same
	rootRank int   // the rank of the root, which overrides its entry in ranks
	distant  bool  // the members are on several hosts
}

// everyone returns the subgroup of all ranks.
func (t *Team) everyone(root int) subgroup {
	return subgroup{size: t.size, me: t.Rank(), root: root, rootRank: root, distant: t.distant}
}

// rank returns a member's rank in the team, which is what Send and Recv take.
func (g *subgroup) rank(member int) int {
	switch {
	case g.ranks == nil:
		return member
	case member == g.root:
		return g.rootRank
	}
	return g.ranks[member]
}

// after returns the member k places after this one, going round, for k up to the size. Members that address
// their peers in this order do not all turn to the same one at once.
func (g *subgroup) after(k int) int {
	if k += g.me; k >= g.size {
		return k - g.size
	}
	return k
}

// partners returns the members to which this one sends when the two halves of a range exchange their data.
// There may be none, one or two; see tree.Range.Partner.
func (g *subgroup) partners(r tree.Range) (members [2]int, n int) {
	if peer := r.Partner(g.me); r.Partner(peer) == g.me {
		members[n], n = peer, n+1
	}
	if g.me == r.Hi-1 && (r.Hi-r.Lo)%2 == 1 {
		members[n], n = r.Mid-1, n+1
	}
	return members, n
}

// sendToPartners sends b to all of this member's partners.
func (p *plan) sendToPartners(g *subgroup, r tree.Range, b datatype.Buffer) {
	members, n := g.partners(r)
	for _, member := range members[:n] {
		p.Send(b, g.rank(member))
	}
}
