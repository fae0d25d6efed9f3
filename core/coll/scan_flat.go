package coll

import (
	"gompi/core/datatype"
	"gompi/internal/mem"
)

// scanFlat has every member send its vector to all above it. It is for short vectors among few ranks.
//
// Cost: 1 round, in which a rank sends, or combines, up to n-1 vectors.
func (p *plan) scanFlat(c *subgroup, limit int, out, in mem.Addr, size int) {
	for member := c.me + 1; member < c.size; member++ {
		p.Send(datatype.Bytes(in, size), c.rank(member))
	}
	p.foldAll(c, limit, out, in, size, out != in || c.me == c.size-1)
}
