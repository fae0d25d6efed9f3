package coll

import (
	"gompi/core/datatype"
	"gompi/internal/mem"
)

// reduceScatterTree reduces to rank 0, which scatters the result. It is for short blocks among many
// ranks, on a hierarchy, and for an operation that must see whole vectors.
//
// Cost: that of a reduce and of a scatter.
func (p *plan) reduceScatterTree(recv datatype.Buffer, in mem.Addr, blocks *Blocks, size int) {
	p.scatterPacked(recv, p.reduceToFirst(in, size), blocks)
}

// reduceToFirst returns where rank 0 has the combination of all vectors.
func (p *plan) reduceToFirst(in mem.Addr, size int) (out mem.Addr) {
	if p.team.Rank() == 0 {
		out = p.Scratch(size)
	}
	p.reduce(out, in, size, 0)
	return out
}

// scatterPacked deals out the blocks that rank 0 has in one piece.
func (p *plan) scatterPacked(recv datatype.Buffer, data mem.Addr, blocks *Blocks) {
	t := p.team
	switch {
	case t.gathersByTree(blocks.Bytes(0, t.size) / t.size):
		p.scatterTree(recv, data, blocks, 0)
		return
	case t.Rank() != 0:
		p.Recv(recv, 0)
	default:
		p.unpack(recv, data)
		for rank := 1; rank < t.size; rank++ {
			data = data.Add(blocks.Bytes(rank-1, rank))
			p.Send(datatype.Bytes(data, blocks.Bytes(rank, rank+1)), rank)
		}
	}
	p.Await()
}
