package coll

import (
	"gompi/core/coll/tree"
	"gompi/core/datatype"
	"gompi/internal/mem"
)

// gatherTree has the leader of each range of the halving tree collect the blocks of its other half, from the
// leaves up. It is for short blocks among many ranks. The root ends with all blocks packed at all.
//
// Cost: log n rounds; n-1 messages in all, of which the root receives log n.
func (p *plan) gatherTree(all mem.Addr, send datatype.Buffer, blocks *Blocks, root int) {
	p.gatherSubtree(p.subtreeOf(all, blocks, root), send, blocks, root)
}

func (p *plan) gatherSubtree(s subtree, send datatype.Buffer, blocks *Blocks, root int) {
	p.Copy(s.part(tree.Over(s.me, s.me+1), blocks), send)
	for r := s.Range; !r.Leaf(); {
		own, other := r.Halves(s.me)
		p.Recv(s.part(other, blocks), other.Leader(root))
		r = own
	}
	p.Await()
	if s.me != root {
		p.Send(s.part(s.Range, blocks), s.parent)
		p.Await()
	}
}

// A subtree is the largest range that a rank leads, with room for the blocks of all its ranks.
type subtree struct {
	tree.Range
	me, parent int
	data       mem.Addr
}

// subtreeOf returns this rank's subtree. The root's has its data at all, and the others' in scratch memory.
func (p *plan) subtreeOf(all mem.Addr, blocks *Blocks, root int) subtree {
	s := subtree{Range: tree.Over(0, p.team.size), me: p.team.Rank(), data: all}
	for s.Leader(root) != s.me {
		s.parent = s.Leader(root)
		s.Range, _ = s.Halves(s.me)
	}
	if s.me != root {
		s.data = p.Scratch(blocks.Bytes(s.Lo, s.Hi))
	}
	return s
}

// part returns the blocks of a range within the subtree.
func (s *subtree) part(r tree.Range, blocks *Blocks) datatype.Buffer {
	return datatype.Bytes(s.data.Add(blocks.Bytes(s.Lo, r.Lo)), blocks.Bytes(r.Lo, r.Hi))
}
