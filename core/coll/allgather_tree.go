package coll

import "gompi/core/datatype"

// allgatherTree gathers at rank 0 and broadcasts the whole. It is for short blocks among many ranks
// or on a hierarchy.
//
// Cost: that of a gather along the tree, and of a broadcast of n blocks.
func (p *plan) allgatherTree(send datatype.Buffer, recv *Blocks) {
	n := p.team.size
	all := p.stagingBlocks(recv, n)
	p.gatherTree(all, send, recv, 0)
	p.bcast(datatype.Bytes(all, recv.Bytes(0, n)), 0)
	p.unpackBlocks(recv, n, all)
}
