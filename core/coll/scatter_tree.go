package coll

import (
	"gompi/core/coll/tree"
	"gompi/core/datatype"
	"gompi/internal/mem"
)

// scatterTree has the leader of each range pass on the blocks of its other half. It is for tiny blocks
// among many ranks. The root starts with all of them packed at all.
//
// Cost: log n rounds; n-1 messages in all, of which the root sends log n.
func (p *plan) scatterTree(recv datatype.Buffer, all mem.Addr, blocks *Blocks, root int) {
	b := p.branchOf(all, blocks, root)
	if b.me != root {
		p.Recv(b.part(b.Range, blocks), b.parent)
		p.Await()
	}
	for f := b.Range; !f.Leaf(); {
		own, other := f.Halves(b.me)
		p.Send(b.part(other, blocks), other.Leader(root))
		f = own
	}
	if recv.Addr != InPlace {
		p.Copy(recv, b.part(tree.Over(b.me, b.me+1), blocks))
	}
	p.Await()
}
