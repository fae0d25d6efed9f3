package coll

import (
	"gompi/core/datatype"
	"gompi/core/sched"
)

// Gather copies each rank's buffer to its block of the root's recv, which other ranks do not use.
// The blocks are equal.
func (t *Team) Gather(send datatype.Buffer, recv *Blocks, root int) error {
	return t.gather(send, recv, root, true)
}

// Gatherv is Gather for blocks that may differ, which only the root could tell from its arguments.
func (t *Team) Gatherv(send datatype.Buffer, recv *Blocks, root int) error {
	return t.gather(send, recv, root, false)
}

// PlanGather returns the schedule of Gather.
func (t *Team) PlanGather(send datatype.Buffer, recv *Blocks, root int) (*sched.Schedule, error) {
	return t.planGather(send, recv, root, true)
}

// PlanGatherv returns the schedule of Gatherv.
func (t *Team) PlanGatherv(send datatype.Buffer, recv *Blocks, root int) (*sched.Schedule, error) {
	return t.planGather(send, recv, root, false)
}

func (t *Team) gather(send datatype.Buffer, recv *Blocks, root int, equal bool) error {
	if err := t.checkRooted(send, recv, root); err != nil {
		return err
	}
	if b := t.nextBoard(); b != nil {
		return b.Gather(t.ownIfInPlace(send, recv), recv, root)
	}
	return run(t.planGather(send, recv, root, equal))
}

func (t *Team) planGather(send datatype.Buffer, recv *Blocks, root int, equal bool) (*sched.Schedule, error) {
	if err := t.checkRooted(send, recv, root); err != nil {
		return nil, err
	}
	p, isRoot := t.plan(), t.IsRoot(root)
	blocks := Equal(send)
	if isRoot {
		blocks = recv
	}
	switch {
	case root == NoRoot:
	case !equal && !isRoot && t.sendsCounts():
		p.moveVarying(send, root, true)
	case !p.byTree(blocks, root, equal):
		p.gatherFlat(send, recv, root)
	case isRoot:
		all := p.stagingBlocks(recv, t.size)
		p.gatherTree(all, t.ownIfInPlace(send, recv), recv, root)
		p.unpackBlocks(recv, t.size, all)
	default:
		p.gatherTree(0, send, blocks, root)
	}
	return p.Built()
}

// byTree reports whether the blocks of a gather or a scatter travel along the tree. If they may differ, the root must
// tell the others, and byTree adds the steps for that.
func (p *plan) byTree(blocks *Blocks, root int, equal bool) bool {
	if equal {
		return p.team.gathersByTree(blocks.Bytes(0, 1))
	}
	return p.team.sendsCounts() && p.scatterSizes(blocks, root)
}

// ownIfInPlace returns b, or this rank's block if b is InPlace.
func (t *Team) ownIfInPlace(b datatype.Buffer, blocks *Blocks) datatype.Buffer {
	if b.Addr == InPlace {
		return blocks.Block(t.Rank())
	}
	return b
}
