package coll

import (
	"gompi/core/datatype"
	"gompi/core/sched"
	"gompi/internal/mem"
)

// In a gatherv or a scatterv, only the root knows the sizes of the blocks, so the other ranks cannot plan to forward
// them. Between many hosts, the root therefore first scatters the sizes along the halving tree. Each rank plans its
// steps with no buffers, and fills those in when the sizes have come. If the blocks are so long on average that
// forwarding would not pay, the root sends the size direct for all, and the blocks travel as they do among few ranks.
//
// Cost: 2 log n rounds, and the root handles 2 log n messages.

const direct = -1

// A varyingPlan is the state of such a schedule on a rank other than the root. It lies in scratch memory.
type varyingPlan struct {
	subtree          // whose data is the sizes of its blocks, as ints
	first   int      // the index of the first step that moves blocks along the tree
	blocks  mem.Addr // of the subtree, once there is room for them
}

// scatterSizes is the root's part in sending the sizes. It reports whether the blocks follow along the tree.
func (p *plan) scatterSizes(blocks *Blocks, root int) (byTree bool) {
	n := p.team.size
	sizes := p.ints(n)
	byTree = p.team.gathersByTree(blocks.Bytes(0, n) / n)
	for rank := range sizes {
		if sizes[rank] = direct; byTree {
			sizes[rank] = blocks.Bytes(rank, rank+1)
		}
	}
	if sizes != nil {
		p.scatterTree(datatype.Buffer{Addr: InPlace}, mem.Of(&sizes[0]), Equal(datatype.Bytes(0, mem.SizeOf[int]())), root)
	}
	return byTree
}

// moveVarying plans a gatherv or a scatterv of a rank's own block, on a rank other than the root.
func (p *plan) moveVarying(own datatype.Buffer, root int, gather bool) {
	sizes := p.scatterTree(datatype.Buffer{Addr: InPlace}, 0, Equal(datatype.Bytes(0, mem.SizeOf[int]())), root)
	state := p.Scratch(mem.SizeOf[varyingPlan]())
	if state == 0 {
		return
	}
	p.Call(sizesStep, state)
	if gather {
		p.gatherFlat(own, nil, root)
	} else {
		p.scatterFlat(nil, own, root)
	}
	p.Call(stopStep, 0)
	*mem.At[varyingPlan](state) = varyingPlan{subtree: sizes, first: len(p.Steps())}
	// Blocks of one byte each make the steps that are needed, and give each step the range of ranks that it moves.
	if placeholder := Equal(datatype.Bytes(0, 1)); gather {
		p.gatherSubtree(subtree{sizes.Range, sizes.me, sizes.parent, placeholderAddr}, own, placeholder, root)
	} else {
		p.scatterSubtree(subtree{sizes.Range, sizes.me, sizes.parent, placeholderAddr}, own, placeholder, root)
	}
}

// placeholderAddr stands for the address of a subtree's blocks. It is none that a program's buffer can have.
const placeholderAddr mem.Addr = 1 << 62

// sizesStep runs when the sizes have come. It chooses the way, and replaces the placeholders. A persistent schedule
// runs it at every start, and has the same sizes each time.
func sizesStep(s *sched.Schedule, state mem.Addr) (skip int, err error) {
	v := mem.At[varyingPlan](state)
	sizes := mem.Slice[int](v.data, v.Hi-v.Lo)
	if s.Failed() {
		return sched.Rest, nil // the sizes may not have come
	}
	if sizes[0] == direct {
		return 0, nil
	}
	const directSteps = 2
	if v.blocks != 0 {
		return directSteps, nil
	}
	if v.blocks = s.Scratch(max(sum(sizes), 1)); v.blocks == 0 {
		return sched.Rest, sched.NoScratch(sum(sizes))
	}
	steps := s.Steps()[v.first:]
	for i := range steps {
		if v.replace(&steps[i].Buffer, sizes); steps[i].Kind == sched.Copy {
			v.replace(&steps[i].Source, sizes)
		}
	}
	return directSteps, nil
}

func (v *varyingPlan) replace(b *datatype.Buffer, sizes []int) {
	if lo := int(b.Addr - placeholderAddr); uint(lo) < uint(len(sizes)) {
		*b = datatype.Bytes(v.blocks.Add(sum(sizes[:lo])), sum(sizes[lo:lo+b.Count]))
	}
}

func sum(values []int) (total int) {
	for _, value := range values {
		total += value
	}
	return total
}

func stopStep(*sched.Schedule, mem.Addr) (int, error) { return sched.Rest, nil }
