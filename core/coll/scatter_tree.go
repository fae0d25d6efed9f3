package coll

import (
	"gompi/core/coll/tree"
	"gompi/core/datatype"
	"gompi/internal/mem"
)

// scatterTree has the leader of each range of the halving tree pass on the blocks of its other half. It is for
// short blocks among many ranks. The root starts with all blocks packed at all. It returns this rank's subtree.
//
// Cost: log n rounds; n-1 messages in all, of which the root sends log n.
func (p *plan) scatterTree(recv datatype.Buffer, all mem.Addr, blocks *Blocks, root int) subtree {
	s := p.subtreeOf(all, blocks, root)
	p.scatterSubtree(s, recv, blocks, root)
	return s
}

func (p *plan) scatterSubtree(s subtree, recv datatype.Buffer, blocks *Blocks, root int) {
	if s.me != root {
		p.Recv(s.part(s.Range, blocks), s.parent)
		p.Await()
	}
	for r := s.Range; !r.Leaf(); {
		own, other := r.Halves(s.me)
		p.Send(s.part(other, blocks), other.Leader(root))
		r = own
	}
	if recv.Addr != InPlace {
		p.Copy(recv, s.part(tree.Over(s.me, s.me+1), blocks))
	}
	p.Await()
}
