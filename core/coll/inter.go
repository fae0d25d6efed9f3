package coll

import (
	"gompi/core/datatype"
	"gompi/core/sched"
	"gompi/internal/mem"
)

// Between two sides, vectors pass through each side's rank 0, and the rest is a collective within a
// side. Gathers, scatters and all-to-alls need nothing here: their blocks go straight across.

func (p *plan) bcastInter(b datatype.Buffer, root int) {
	switch root {
	case NoRoot:
	case Root:
		p.Send(b, 0)
	default:
		if p.team.Rank() == 0 {
			p.Recv(b, root)
			p.Await()
		}
		p.within()
		p.bcast(b, 0)
	}
}

func (p *plan) reduceInter(v *sched.Vector, root int) {
	switch root {
	case NoRoot:
	case Root:
		p.Recv(v.Recv, 0)
	default:
		both := p.team
		p.within()
		result := p.reduceToFirst(p.packed(v.Send), v.Size)
		if p.team.Rank() == 0 {
			p.across(both)
			p.Send(datatype.Bytes(result, v.Size), root)
		}
	}
}

func (p *plan) allreduceInter(out, in mem.Addr, size int) {
	p.swapResults(out, in, size)
	p.bcast(datatype.Bytes(out, size), 0)
}

func (p *plan) reduceScatterInter(recv datatype.Buffer, in mem.Addr, blocks *Blocks, size int) {
	var theirs mem.Addr
	if p.team.Rank() == 0 {
		theirs = p.Scratch(size)
	}
	p.swapResults(theirs, in, size)
	p.scatterPacked(recv, theirs, blocks)
}

// swapResults leaves at rank 0 the combination of the other side's vectors, and the plan within.
func (p *plan) swapResults(theirs, in mem.Addr, size int) {
	both := p.team
	p.within()
	ours := p.reduceToFirst(in, size)
	if both.Rank() == 0 {
		p.across(both)
		p.Send(datatype.Bytes(ours, size), 0)
		p.Recv(datatype.Bytes(theirs, size), 0)
		p.Await()
		p.within()
	}
}

func (p *plan) allgatherInter(send datatype.Buffer, recv *Blocks) {
	n := p.team.size
	all := p.stagingBlocks(recv, n)
	p.Send(send, 0)
	for rank, at := 0, all; rank < n && p.team.Rank() == 0; rank++ {
		block := datatype.Bytes(at, recv.Bytes(rank, rank+1))
		p.Recv(block, rank)
		at = at.Add(block.Count)
	}
	p.Await()
	p.within()
	p.bcast(datatype.Bytes(all, recv.Bytes(0, n)), 0)
	p.unpackBlocks(recv, n, all)
}
