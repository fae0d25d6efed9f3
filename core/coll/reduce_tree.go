package coll

import (
	"gompi/core/coll/tree"
	"gompi/core/datatype"
	"gompi/internal/mem"
)

// reduceTree has the leader of each range combine the result of its other half with its own, from the
// leaves up. It is for two ranks or many, and vectors too short to slice.
//
// Cost: log n rounds; n-1 vectors in all, of which a rank combines at most log n.
func (p *plan) reduceTree(g *subgroup, out, in mem.Addr, size int) {
	for depth := tree.Height(g.size) - 1; depth >= 0; depth-- {
		r := tree.Above(g.me, g.size, depth)
		if r.Leaf() {
			continue
		}
		if leader := r.Leader(g.root); leader != g.me {
			p.Send(datatype.Bytes(in, size), g.rank(leader))
			p.Await()
			return
		}
		if out == 0 {
			out = p.Scratch(size)
		}
		_, other := r.Halves(g.me)
		p.foldFrom(g, other.Leader(g.root), out, in, size)
		in = out
	}
	p.move(out, in, size)
}
