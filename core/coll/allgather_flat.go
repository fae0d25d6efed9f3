package coll

import "gompi/core/datatype"

// allgatherFlat has every rank send its block to every other. It is for few ranks.
//
// Cost: 1 round, in which each rank sends n-1 blocks.
func (p *plan) allgatherFlat(send datatype.Buffer, recv *Blocks) {
	g := p.team.everyone(0)
	for k := 1; k < g.size; k++ {
		p.Send(send, g.after(k))
	}
	for k := g.size - 1; k > 0; k-- {
		p.Recv(recv.Block(g.after(k)), g.after(k))
	}
	p.Copy(recv.Block(g.me), send)
	p.Await()
}
