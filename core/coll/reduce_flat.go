package coll

import (
	"gompi/core/datatype"
	"gompi/internal/mem"
)

// reduceFlat has every member send its vector to the root. It is for short vectors among few ranks.
//
// Cost: 1 round, in which the root receives and combines n-1 vectors.
func (p *plan) reduceFlat(g *subgroup, out, in mem.Addr, size int) {
	if g.me == g.root {
		p.foldAll(g, g.size, out, in, size, true)
		return
	}
	p.Send(datatype.Bytes(in, size), g.rootRank)
	p.Await()
}
