package coll

import (
	"gompi/core/datatype"
	"gompi/core/sched"
)

// bcastSliced has the root deal out slices, which the others then send to each other. It is for long
// vectors between hosts, where the root's link would hold a tree up.
//
// Cost: 2 rounds; each rank receives one vector, and sends less than one, in n-1 messages.
func (p *plan) bcastSliced(c *subgroup, b datatype.Buffer) {
	others := c.size - 1
	s := sched.Slicing{Size: b.Size(), Width: (b.Size() + others - 1) / others}
	if c.me == c.root {
		data := p.packed(b)
		for k := range others {
			p.Send(s.Of(data, k), c.rank(c.after(k+1)))
		}
		p.Await()
		return
	}
	// The slices are numbered from the member after the root.
	data, mine := p.staging(b), c.after(c.size-c.root)-1
	p.Recv(s.Of(data, mine), c.rootRank)
	p.Await()
	for k := 1; k < others; k++ {
		slice := (mine + k) % others
		peer := c.rank((c.root + 1 + slice) % c.size)
		p.Send(s.Of(data, mine), peer)
		p.Recv(s.Of(data, slice), peer)
	}
	p.Await()
	p.unpack(b, data)
}
