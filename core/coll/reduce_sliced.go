package coll

import (
	"gompi/core/sched"
	"gompi/internal/mem"
)

// reduceSliced has each member combine one slice of all vectors, and send the result to the root or
// to every member. It is for long vectors, in both reduce and allreduce.
//
// Cost: 2 rounds for every n slices of the greatest width. In the first a rank sends and combines
// (n-1)/n of a vector, in n-1 messages; in the second, whoever gets the result receives as much.
func (p *plan) reduceSliced(g *subgroup, out, in mem.Addr, size, root int) {
	s := sched.SlicingOf(size, p.Reducer.Type.Size(), g.size, p.team.maxSlice())
	gets := root == sched.EveryRank || root == g.me
	var aside mem.Addr
	if !gets {
		aside = p.Scratch(s.Width)
	}
	for first := 0; first*s.Width < size; first += g.size {
		for k := 1; k < g.size; k++ {
			p.Send(s.Of(in, first+g.after(k)), g.rank(g.after(k)))
		}
		mine, result := s.Of(in, first+g.me), s.Of(out, first+g.me)
		if !gets {
			result.Addr = aside
		}
		p.foldAll(g, g.size, result.Addr, mine.Addr, mine.Count, true)
		for k := 1; k < g.size; k++ {
			member := g.after(k)
			if root == sched.EveryRank || root == member {
				p.Send(result, g.rank(member))
			}
			if gets {
				p.Recv(s.Of(out, first+member), g.rank(member))
			}
		}
		p.Await()
	}
}
