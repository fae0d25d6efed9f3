package coll

import (
	"gompi/core/datatype"
	"gompi/internal/mem"
)

// reduceScatterFlat has every rank send each block to its owner, who combines them. It is for few
// ranks, or long blocks.
//
// Cost: 1 round, in which each rank sends and combines n-1 blocks.
func (p *plan) reduceScatterFlat(recv datatype.Buffer, in mem.Addr, blocks *Blocks, inPlace bool) {
	g := p.team.everyone(0)
	var mine mem.Addr
	for rank := range g.size {
		block := datatype.Bytes(in, blocks.Bytes(rank, rank+1))
		if in = in.Add(block.Count); rank == g.me {
			mine = block.Addr
		} else {
			p.Send(block, rank)
		}
	}
	var out mem.Addr
	if inPlace {
		out = p.Scratch(recv.Size()) // recv overlaps the operands
	} else {
		out = p.staging(recv)
	}
	p.foldAll(&g, g.size, out, mine, recv.Size(), true)
	p.unpack(recv, out)
}
