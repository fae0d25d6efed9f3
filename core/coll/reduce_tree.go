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
func (p *plan) reduceTree(c *subgroup, out, in mem.Addr, size int) {
	for depth := tree.Height(c.size) - 1; depth >= 0; depth-- {
		f := tree.Above(c.me, c.size, depth)
		if f.Leaf() {
			continue
		}
		if leader := f.Leader(c.root); leader != c.me {
			p.Send(datatype.Bytes(in, size), c.rank(leader))
			p.Await()
			return
		}
		if out == 0 {
			out = p.Scratch(size)
		}
		_, other := f.Halves(c.me)
		p.foldFrom(c, other.Leader(c.root), out, in, size)
		in = out
	}
	p.move(out, in, size)
}
