package coll

import (
	"gompi/core/datatype"
	"gompi/core/sched"
)

// Allgather copies each rank's buffer to its block of every peer's recv. The blocks may differ.
func (t *Team) Allgather(send datatype.Buffer, recv *Blocks) error {
	if err := t.checkPair(send, t.own(recv)); err != nil {
		return err
	}
	if b := t.nextBoard(); b != nil {
		return b.Allgather(t.ownIfInPlace(send, recv), recv)
	}
	return run(t.PlanAllgather(send, recv))
}

// PlanAllgather returns the schedule of Allgather.
func (t *Team) PlanAllgather(send datatype.Buffer, recv *Blocks) (*sched.Schedule, error) {
	if err := t.checkPair(send, t.own(recv)); err != nil {
		return nil, err
	}
	p := t.plan()
	send = t.ownIfInPlace(send, recv)
	if t.Inter() {
		p.allgatherInter(send, recv)
		return p.Built()
	}
	switch t.chooseAllgather(recv.Bytes(0, t.size)) {
	case flat:
		p.allgatherFlat(send, recv)
	case alongTree:
		p.allgatherTree(send, recv)
	case slicedByTree:
		p.allgatherDoubling(send, recv)
	}
	return p.Built()
}
