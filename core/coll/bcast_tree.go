package coll

import (
	"gompi/core/coll/tree"
	"gompi/core/datatype"
)

// bcastTree has the leader of each range send to the leader of its other half. It is for many ranks, and
// between hosts.
//
// Cost: log n rounds; n-1 vectors in all, of which a rank sends at most log n.
func (p *plan) bcastTree(g *subgroup, b datatype.Buffer) {
	for r := tree.Over(0, g.size); !r.Leaf(); {
		own, other := r.Halves(g.me)
		if leader := r.Leader(g.root); leader == g.me {
			p.Send(b, g.rank(other.Leader(g.root)))
		} else if own.Leader(g.root) == g.me {
			p.Recv(b, g.rank(leader))
			p.Await()
		}
		r = own
	}
	p.Await()
}
