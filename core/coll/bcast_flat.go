package coll

import "gompi/core/datatype"

// bcastFlat has the root send to every member. It is for few ranks of one host, where no rank then
// waits for another to be given a CPU.
//
// Cost: 1 round, in which the root sends n-1 vectors.
func (p *plan) bcastFlat(c *subgroup, b datatype.Buffer) {
	if c.me != c.root {
		p.Recv(b, c.rootRank)
	} else {
		for k := 1; k < c.size; k++ {
			p.Send(b, c.rank(c.after(k)))
		}
	}
	p.Await()
}
