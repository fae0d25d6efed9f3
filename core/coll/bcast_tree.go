package coll

import (
	"gompi/core/coll/tree"
	"gompi/core/datatype"
)

// bcastTree has the leader of each range send to the leader of its other half. It is for many ranks, and
// between hosts.
//
// Cost: log n rounds; n-1 vectors in all, of which a rank sends at most log n.
func (p *plan) bcastTree(c *subgroup, b datatype.Buffer) {
	for f := tree.Over(0, c.size); !f.Leaf(); {
		own, other := f.Halves(c.me)
		if leader := f.Leader(c.root); leader == c.me {
			p.Send(b, c.rank(other.Leader(c.root)))
		} else if own.Leader(c.root) == c.me {
			p.Recv(b, c.rank(leader))
			p.Await()
		}
		f = own
	}
	p.Await()
}
