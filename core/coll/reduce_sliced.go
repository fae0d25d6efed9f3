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
func (p *plan) reduceSliced(c *subgroup, out, in mem.Addr, size, root int) {
	s := sched.SlicingOf(size, p.Reducer.Type.Size(), c.size, p.team.maxSlice())
	gets := root == sched.EveryRank || root == c.me
	var aside mem.Addr
	if !gets {
		aside = p.Scratch(s.Width)
	}
	for first := 0; first*s.Width < size; first += c.size {
		for k := 1; k < c.size; k++ {
			p.Send(s.Of(in, first+c.after(k)), c.rank(c.after(k)))
		}
		mine, result := s.Of(in, first+c.me), s.Of(out, first+c.me)
		if !gets {
			result.Addr = aside
		}
		p.foldAll(c, c.size, result.Addr, mine.Addr, mine.Count, true)
		for k := 1; k < c.size; k++ {
			member := c.after(k)
			if root == sched.EveryRank || root == member {
				p.Send(result, c.rank(member))
			}
			if gets {
				p.Recv(s.Of(out, first+member), c.rank(member))
			}
		}
		p.Await()
	}
}
