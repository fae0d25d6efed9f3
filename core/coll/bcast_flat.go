package coll

import "gompi/core/datatype"

// bcastFlat has the root send to every member. It is for few ranks of one host, where no rank then
// waits for another to be given a CPU.
//
// Cost: 1 round, in which the root sends n-1 vectors.
func (p *plan) bcastFlat(g *subgroup, b datatype.Buffer) {
	if g.me != g.root {
		p.Recv(b, g.rootRank)
	} else {
		for k := 1; k < g.size; k++ {
			p.Send(b, g.rank(g.after(k)))
		}
	}
	p.Await()
}
