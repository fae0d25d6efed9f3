package coll

import (
	"gompi/core/datatype"
	"gompi/core/sched"
)

// Scatter copies each block of the root's send, which other ranks do not use, to its rank's buffer.
// The blocks are equal.
func (t *Team) Scatter(send *Blocks, recv datatype.Buffer, root int) error {
	if err := t.checkRooted(recv, send, root); err != nil {
		return err
	}
	if b := t.nextBoard(); b != nil {
		return b.Scatter(send, t.ownIfInPlace(recv, send), root)
	}
	return run(t.PlanScatter(send, recv, root))
}

// PlanScatter returns the schedule of Scatter.
func (t *Team) PlanScatter(send *Blocks, recv datatype.Buffer, root int) (*sched.Schedule, error) {
	return t.planScatter(send, recv, root, true)
}

// PlanScatterv is PlanScatter for blocks that may differ, which only the root could tell from its
// arguments. The blocking call runs this schedule too.
func (t *Team) PlanScatterv(send *Blocks, recv datatype.Buffer, root int) (*sched.Schedule, error) {
	return t.planScatter(send, recv, root, false)
}

func (t *Team) planScatter(send *Blocks, recv datatype.Buffer, root int, equal bool) (*sched.Schedule, error) {
	if err := t.checkRooted(recv, send, root); err != nil {
		return nil, err
	}
	p, isRoot := t.plan(), t.IsRoot(root)
	blocks := Equal(recv)
	if isRoot {
		blocks = send
	}
	switch {
	case root == NoRoot:
	case !equal && !isRoot && t.sendsCounts():
		p.moveVarying(recv, root, false)
	case !p.byTree(blocks, root, equal):
		p.scatterFlat(send, recv, root)
	case isRoot:
		p.scatterTree(recv, p.packedBlocks(send, t.size), send, root)
	default:
		p.scatterTree(recv, 0, blocks, root)
	}
	return p.Built()
}
