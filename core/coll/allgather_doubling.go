package coll

import (
	"gompi/core/coll/tree"
	"gompi/core/datatype"
	"gompi/internal/mem"
)

// allgatherDoubling is recursive doubling among the leaders of the hierarchy's first level, or among all ranks if
// there is no hierarchy. Each leader first gathers the blocks of its part, and broadcasts the whole at the end, so
// a block enters each host once. It is for many ranks.
//
// Cost: log n rounds for n leaders, in which each receives every block once, and a gather and a broadcast within each part.
func (p *plan) allgatherDoubling(send datatype.Buffer, recv *Blocks) {
	t := p.team
	g, leader := t.everyone(0), true
	if t.levels != nil {
		g, leader = t.leadersAt(0, 0)
	}
	// The blocks are packed part by part. Part i starts at starts[i], and a rank's block at offsets[rank].
	starts, offsets := p.ints(g.size+1), p.ints(t.size)
	if starts == nil || offsets == nil {
		return
	}
	inOrder := true
	for rank := range t.size {
		part := t.partOf(rank)
		offsets[rank] = starts[part+1]
		starts[part+1] += recv.Bytes(rank, rank+1)
		inOrder = inOrder && (rank == 0 || part >= t.partOf(rank-1))
	}
	for part := range g.size {
		starts[part+1] += starts[part]
	}
	all := datatype.Bytes(0, starts[g.size])
	if inOrder {
		all.Addr = p.stagingBlocks(recv, t.size)
	} else {
		all.Addr = p.Scratch(all.Count)
	}
	block := func(rank int) datatype.Buffer {
		return datatype.Bytes(all.Addr.Add(starts[t.partOf(rank)]+offsets[rank]), recv.Bytes(rank, rank+1))
	}

	if leader {
		for rank := t.Rank() + 1; rank < t.size; rank++ {
			if t.partOf(rank) == g.me {
				p.Recv(block(rank), rank)
			}
		}
		p.Copy(block(t.Rank()), send)
		p.Await()
		p.doubleParts(&g, all.Addr, starts, -1)
	} else {
		p.Send(send, g.rank(g.me))
		p.Await()
	}
	p.bcastDown(all, 0, 1, len(t.levels))
	if inOrder {
		p.unpackBlocks(recv, t.size, all.Addr)
		return
	}
	for rank := range t.size {
		p.Copy(recv.Block(rank), block(rank))
	}
}

// partOf returns a rank's part at the first level of the hierarchy. With no hierarchy, each rank is a part.
func (t *Team) partOf(rank int) int {
	if t.levels == nil {
		return rank
	}
	return int(t.levels[0].partOf[rank])
}

// doubleParts gives every member all of some packed data, of which member i has the bytes from starts[i] up to
// starts[i+1]. The halves of each range of the halving tree exchange what they have, from the leaves up. Nothing is
// sent to the member named by complete, which has it all already; pass -1 if there is none.
func (p *plan) doubleParts(g *subgroup, data mem.Addr, starts []int, complete int) {
	for depth := tree.Height(g.size) - 1; depth >= 0; depth-- {
		r := tree.Above(g.me, g.size, depth)
		if r.Leaf() {
			continue
		}
		own, other := r.Halves(g.me)
		partners, n := g.partners(r)
		for _, partner := range partners[:n] {
			if partner != complete {
				p.Send(partsOf(data, starts, own), g.rank(partner))
			}
		}
		if g.me != complete {
			p.Recv(partsOf(data, starts, other), g.rank(r.Partner(g.me)))
		}
		p.Await()
	}
}

func partsOf(data mem.Addr, starts []int, r tree.Range) datatype.Buffer {
	return datatype.Bytes(data.Add(starts[r.Lo]), starts[r.Hi]-starts[r.Lo])
}
