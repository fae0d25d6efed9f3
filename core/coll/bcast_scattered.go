package coll

import (
	"gompi/core/coll/tree"
	"gompi/core/datatype"
	"gompi/internal/mem"
)

// bcastScattered scatters a slice to each member along the halving tree, and then has the members allgather the
// slices by recursive doubling (van de Geijn's broadcast). It is for long vectors between hosts, where a tree
// would send the whole vector over the root's link log n times.
//
// Cost: 2 log n rounds, in which a member receives less than two vectors and sends about two.
func (p *plan) bcastScattered(g *subgroup, b datatype.Buffer) {
	starts := p.ints(g.size + 1)
	if starts == nil {
		return
	}
	for i := range starts {
		starts[i] = min(i*mem.RoundUp(b.Size()/g.size+1, mem.CacheLine), b.Size())
	}
	var data mem.Addr
	if g.me == g.root {
		data = p.packed(b)
	} else {
		data = p.staging(b)
	}
	for r := tree.Over(0, g.size); !r.Leaf(); {
		own, other := r.Halves(g.me)
		if leader := r.Leader(g.root); leader == g.me {
			p.Send(partsOf(data, starts, other), g.rank(other.Leader(g.root)))
		} else if own.Leader(g.root) == g.me {
			p.Recv(partsOf(data, starts, own), g.rank(leader))
			p.Await()
		}
		r = own
	}
	p.Await()
	if p.doubleParts(g, data, starts, g.root); g.me != g.root {
		p.unpack(b, data)
	}
}
