package coll

import (
	"gompi/core/datatype"
	"gompi/internal/mem"
)

// allreduceFlat has every member send its vector to every other, and combine them all. It is for
// short vectors among few ranks.
//
// Cost: 1 round, in which each rank sends and combines n-1 vectors.
func (p *plan) allreduceFlat(c *subgroup, out, in mem.Addr, size int) {
	for k := 1; k < c.size; k++ {
		p.Send(datatype.Bytes(in, size), c.rank(c.after(k)))
	}
	p.foldAll(c, c.size, out, in, size, out != in)
}
