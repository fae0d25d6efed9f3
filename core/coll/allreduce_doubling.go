package coll

import (
	"gompi/core/coll/tree"
	"gompi/core/datatype"
	"gompi/internal/mem"
)

// allreduceDoubling has the halves of each range swap their results, from the leaves up. It is for
// two ranks or many, and vectors too short to slice.
//
// Cost: log n rounds, in each of which a rank combines one vector and sends one, or at most two.
func (p *plan) allreduceDoubling(g *subgroup, out, in mem.Addr, size int) {
	// A result cannot replace the one before, which is being sent, so two places take turns. The
	// last turn is out's, unless the first would be too and the input is there.
	rounds := tree.Height(g.size)
	if rounds > 0 && tree.Above(g.me, g.size, rounds-1).Leaf() {
		rounds--
	}
	places := [2]mem.Addr{out}
	if rounds > 1 || out == in {
		places[1] = p.Scratch(size)
	}
	if out == in && rounds%2 == 1 {
		places[0], places[1] = places[1], places[0]
	}
	for depth := rounds - 1; depth >= 0; depth-- {
		r := tree.Above(g.me, g.size, depth)
		p.sendToPartners(g, r, datatype.Bytes(in, size))
		p.foldFrom(g, r.Partner(g.me), places[depth%2], in, size)
		in = places[depth%2]
	}
	p.move(out, in, size)
}
