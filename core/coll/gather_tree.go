package coll

import (
	"gompi/core/coll/tree"
	"gompi/core/datatype"
	"gompi/internal/mem"
)

// gatherTree has the leader of each range collect the blocks of its other half, from the leaves up. It
// is for tiny blocks among many ranks. The root ends with all of them packed at all.
//
// Cost: log n rounds; n-1 messages in all, of which the root receives log n.
func (p *plan) gatherTree(all mem.Addr, send datatype.Buffer, blocks *Blocks, root int) {
	b := p.branchOf(all, blocks, root)
	p.Copy(b.part(tree.Over(b.me, b.me+1), blocks), send)
	for f := b.Range; !f.Leaf(); {
		own, other := f.Halves(b.me)
		p.Recv(b.part(other, blocks), other.Leader(root))
		f = own
	}
	p.Await()
	if b.me != root {
		p.Send(b.part(b.Range, blocks), b.parent)
		p.Await()
	}
}

// A branch is the largest range that a rank is the leader of, with its blocks packed.
type branch struct {
	tree.Range
	me, parent int
	data       mem.Addr
}

// branchOf returns this rank's branch, whose data is at all if it is the root.
func (p *plan) branchOf(all mem.Addr, blocks *Blocks, root int) branch {
	b := branch{Range: tree.Over(0, p.team.size), me: p.team.Rank(), data: all}
	for b.Leader(root) != b.me {
		b.parent = b.Leader(root)
		b.Range, _ = b.Halves(b.me)
	}
	if b.me != root {
		b.data = p.Scratch(blocks.Bytes(b.Lo, b.Hi))
	}
	return b
}

// part returns the blocks of a range within the branch.
func (b *branch) part(f tree.Range, blocks *Blocks) datatype.Buffer {
	return datatype.Bytes(b.data.Add(blocks.Bytes(b.Lo, f.Lo)), blocks.Bytes(f.Lo, f.Hi))
}
