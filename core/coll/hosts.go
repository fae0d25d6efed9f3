package coll

import (
	"gompi/core/datatype"
	"gompi/core/sched"
)

// A blocking collective on a hierarchy leaves the last level to the near team, which can have a
// board. The levels above it are a schedule, which for most ranks is empty. A rank with no near team
// has no such level, so its whole schedule meets the others' upper ones.

func (t *Team) bcastNear(b datatype.Buffer, root int) error {
	p := t.plan()
	p.Exact = true
	p.bcastDown(b, root, 0, len(t.levels)-1)
	err := run(p.Built())
	return sched.FirstError(err, t.near.bcastOnOneLevel(b, t.nearRoot(root)))
}

func (t *Team) allreduceNear(v *sched.Vector) error {
	err := t.near.reduce(v, 0)
	p := t.planReduction(v)
	if t.near.Rank() == 0 {
		data := p.packed(v.Recv)
		p.allreduceLayered(data, data, v.Size, len(t.levels)-1)
		p.unpack(v.Recv, data)
	}
	err = sched.FirstError(err, run(p.Built()))
	return sched.FirstError(err, t.near.bcastOnOneLevel(v.Recv, 0))
}
