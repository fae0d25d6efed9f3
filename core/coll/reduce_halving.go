package coll

import (
	"math/bits"

	"gompi/core/coll/tree"
	"gompi/core/datatype"
	"gompi/core/sched"
	"gompi/internal/mem"
)

// reduceHalving is Rabenseifner's algorithm: a reduce-scatter by recursive halving, and then an allgather or a
// gather that retraces its steps. It is for long vectors among many members, in both reduce and allreduce. The
// root is a member or sched.EveryRank, and a member that gets no result may pass 0 for out.
//
// It needs a power of two of members. So the halving tree is cut at the greatest depth at which it is complete,
// where each range has one member or two, and a range of two first reduces to its leader.
//
// Cost: 2 log n rounds, in which a member sends two vectors and combines one. The leader of two does one more of each.
func (p *plan) reduceHalving(g *subgroup, out, in mem.Addr, size, root int) {
	depth := bits.Len(uint(g.size)) - 1
	pair := tree.Above(g.me, g.size, depth)
	mate := pair.Lo + pair.Hi - 1 - g.me // the other member of the pair, or this one
	if pair.Leader(root) != g.me {
		p.Send(datatype.Bytes(in, size), g.rank(mate))
		if p.Await(); root == sched.EveryRank {
			p.Recv(datatype.Bytes(out, size), g.rank(mate))
			p.Await()
		}
		return
	}
	if out == 0 {
		out = p.Scratch(size)
	}
	if mate != g.me {
		p.foldFrom(g, mate, out, in, size)
		in = out
	}

	// In step k, the members whose indexes differ in bit k split the bytes that they are both responsible for.
	type span struct{ offset, size int }
	var kept, given [maxHeight]span
	var partners [maxHeight]int
	index, item, rest := tree.Index(g.me, g.size, depth), p.Reducer.Type.Size(), span{0, size}
	for k := range depth {
		half := rest.size / item / 2 * item
		kept[k], given[k] = span{rest.offset, half}, span{rest.offset + half, rest.size - half}
		if index>>k&1 == 1 {
			kept[k], given[k] = given[k], kept[k]
		}
		rest, partners[k] = kept[k], tree.Nth(index^1<<k, g.size, depth).Leader(root)
		p.Send(datatype.Bytes(in.Add(given[k].offset), given[k].size), g.rank(partners[k]))
		p.foldFrom(g, partners[k], out.Add(rest.offset), in.Add(rest.offset), rest.size)
		in = out
	}

	awayFromRoot := index ^ tree.Index(max(root, 0), g.size, depth)
	for k := depth - 1; k >= 0; k-- {
		leaves := root != sched.EveryRank && awayFromRoot>>k&1 == 1
		if root == sched.EveryRank || leaves {
			p.Send(datatype.Bytes(out.Add(kept[k].offset), kept[k].size), g.rank(partners[k]))
		}
		if !leaves {
			p.Recv(datatype.Bytes(out.Add(given[k].offset), given[k].size), g.rank(partners[k]))
		}
		if p.Await(); leaves {
			return
		}
	}
	if mate != g.me && root == sched.EveryRank {
		p.Send(datatype.Bytes(out, size), g.rank(mate))
		p.Await()
	}
}
