package coll

import (
	"gompi/core/datatype"
	"gompi/internal/mem"
)

// scanFlat has every member send its vector to all above it. It is for short vectors among few ranks.
//
// Cost: 1 round, in which a rank sends, or combines, up to n-1 vectors.
func (p *plan) scanFlat(g *subgroup, limit int, out, in mem.Addr, size int) {
	for member := g.me + 1; member < g.size; member++ {
		p.Send(datatype.Bytes(in, size), g.rank(member))
	}
	p.foldAll(g, limit, out, in, size, out != in || g.me == g.size-1)
}
