package coll

import "gompi/core/datatype"

// alltoallBruck moves each block by the binary digits of its distance, together with all others
// that have the same digit (Bruck and others, 1997). It is for tiny blocks among many ranks.
//
// Cost: log n rounds, in each of which a rank sends up to n/2 blocks in one message.
func (p *plan) alltoallBruck(send, recv *Blocks) {
	g, size := p.team.everyone(0), recv.Bytes(0, 1)
	// Block k of held is the one that travels k ranks up in all.
	held := datatype.Bytes(p.Scratch(2*g.size*size), g.size*size)
	out := held.Addr.Add(held.Count)
	in := out.Add(g.size / 2 * size)
	for k := range g.size {
		p.Copy(held.Slice(k*size, size), send.Block(g.after(k)))
	}
	for digit := 1; digit < g.size; digit *= 2 {
		moved := 0
		for k := digit; k < g.size; k += 2 * digit {
			run := min(digit, g.size-k) * size
			p.move(out.Add(moved), held.Addr.Add(k*size), run)
			moved += run
		}
		p.Send(datatype.Bytes(out, moved), g.after(digit))
		p.Recv(datatype.Bytes(in, moved), g.after(g.size-digit))
		p.Await()
		for k, at := digit, 0; k < g.size; k, at = k+2*digit, at+digit*size {
			p.move(held.Addr.Add(k*size), in.Add(at), min(digit*size, moved-at))
		}
	}
	for k := range g.size {
		p.Copy(recv.Block(g.after(g.size-k)), held.Slice(k*size, size))
	}
}
