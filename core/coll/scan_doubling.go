package coll

import (
	"gompi/core/coll/tree"
	"gompi/core/datatype"
	"gompi/internal/mem"
)

// scanDoubling has the halves of each range swap their totals, from the leaves up. The upper half
// puts the lower's in front of its prefixes. It is for many ranks, or long vectors.
//
// Cost: log n rounds, in each of which a rank sends one vector, or at most two, and combines two.
func (p *plan) scanDoubling(g *subgroup, limit int, out, in mem.Addr, size int) {
	total, theirs := p.Scratch(size), p.Scratch(size)
	p.move(total, in, size)
	begun := limit > g.me // out holds a prefix
	if begun {
		p.move(out, in, size)
	}
	for depth := tree.Height(g.size) - 1; depth >= 0; depth-- {
		r := tree.Above(g.me, g.size, depth)
		if r.Leaf() {
			continue
		}
		// Nobody needs the total of the whole tree.
		upper, top := g.me >= r.Mid, depth == 0
		if !upper || !top {
			p.sendToPartners(g, r, datatype.Bytes(total, size))
		}
		if upper || !top {
			p.Recv(datatype.Bytes(theirs, size), g.rank(r.Partner(g.me)))
		}
		p.Await()

		if upper && begun {
			p.Combine(out, theirs, out, size)
		} else if upper {
			p.move(out, theirs, size)
			begun = true
		}
		if upper && !top {
			p.Combine(total, theirs, total, size)
		} else if !top {
			p.Combine(theirs, total, theirs, size)
			total, theirs = theirs, total
		}
	}
}
