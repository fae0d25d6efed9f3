package coll

import (
	"gompi/core/datatype"
	"gompi/internal/mem"
)

// allreduceFlat has every member send its vector to every other, and combine them all. It is for
// short vectors among few ranks.
//
// Cost: 1 round, in which each rank sends and combines n-1 vectors.
func (p *plan) allreduceFlat(g *subgroup, out, in mem.Addr, size int) {
	for k := 1; k < g.size; k++ {
		p.Send(datatype.Bytes(in, size), g.rank(g.after(k)))
	}
	p.foldAll(g, g.size, out, in, size, out != in)
}
