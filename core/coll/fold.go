package coll

import (
	"gompi/core/coll/tree"
	"gompi/core/datatype"
	"gompi/internal/mem"
)

// maxHeight is that of the tree over the most ranks that there can be.
const maxHeight = 31

// foldFrom receives a vector from one member and leaves in dst its combination with mine, the lower
// member's on the left. If dst is mine, that must not be on its way to anyone.
func (p *plan) foldFrom(g *subgroup, member int, dst, mine mem.Addr, size int) {
	from, mineFirst := g.rank(member), g.me < member
	if p.Reducer.Streams() {
		p.RecvFold(dst, mine, mineFirst, size, from)
		p.Await()
		return
	}
	theirs := dst
	if !mineFirst || dst == mine {
		theirs = p.borrow(size)
	}
	p.Recv(datatype.Bytes(theirs, size), from)
	p.Await()
	if mineFirst {
		p.Combine(dst, mine, theirs, size)
	} else {
		p.Combine(dst, theirs, mine, size)
	}
}

// foldAll receives a vector from each other member below limit, and leaves in dst the combination
// of all those members' vectors. Unless the caller says that dst is idle, it is written only when
// earlier sends are over.
func (p *plan) foldAll(g *subgroup, limit int, dst, mine mem.Addr, size int, idle bool) {
	switch {
	case limit == 2 && g.me < 2 && idle:
		p.foldFrom(g, 1-g.me, dst, mine, size)
		return
	case limit == 1 && g.me == 0:
		p.Await()
		p.move(dst, mine, size)
		return
	}
	room := p.borrow(limit * size)
	for member := range limit {
		if member != g.me {
			p.Recv(datatype.Bytes(room.Add(member*size), size), g.rank(member))
		}
	}
	p.Await()
	if limit == 1 {
		p.move(dst, room, size)
	}

	// A partial result takes the room of its last operand.
	var stack [maxHeight + 1]mem.Addr
	for member, top := 0, -1; member < limit && size > 0; member++ {
		result, last := room.Add(member*size), member == limit-1
		top++
		if stack[top] = result; member == g.me {
			stack[top] = mine
		}
		for ranges := tree.Merges(member, g.size); top > 0 && (ranges > 0 || last); ranges-- {
			if top--; last && top == 0 {
				result = dst
			}
			p.Combine(result, stack[top], stack[top+1], size)
			stack[top] = result
		}
	}
}
