package coll

import (
	"gompi/core/datatype"
	"gompi/core/sched"
)

// Bcast copies the root's buffer to every other rank's.
func (t *Team) Bcast(b datatype.Buffer, root int) error {
	if err := t.checkBcast(b, root); err != nil {
		return err
	}
	if t.surveyed().near != nil {
		return t.bcastNear(b, root)
	}
	return t.bcastOnOneLevel(b, root)
}

// bcastOnOneLevel is Bcast for a team that has no near team, which is true of every near team.
func (t *Team) bcastOnOneLevel(b datatype.Buffer, root int) error {
	if t.size == 2 && !t.Inter() {
		return t.bcastPair(b, root)
	}
	if shared := t.nextBoard(); shared != nil {
		return shared.Bcast(b, root)
	}
	return run(t.planBcast(b, root))
}

// PlanBcast returns the schedule of Bcast.
func (t *Team) PlanBcast(b datatype.Buffer, root int) (*sched.Schedule, error) {
	if err := t.checkBcast(b, root); err != nil {
		return nil, err
	}
	return t.planBcast(b, root)
}

func (t *Team) checkBcast(b datatype.Buffer, root int) error {
	if b.Addr == InPlace && root != NoRoot {
		return errInPlace()
	}
	return t.checkRoot(root)
}

func (t *Team) planBcast(b datatype.Buffer, root int) (*sched.Schedule, error) {
	p := t.plan()
	p.Exact = true
	if t.Inter() {
		p.bcastInter(b, root)
	} else {
		p.bcast(b, root)
	}
	return p.Built()
}

func (p *plan) bcast(b datatype.Buffer, root int) {
	if t := p.team; t.levels != nil {
		p.bcastDown(b, root, 0, len(t.levels))
	} else {
		c := t.everyone(root)
		p.bcastAmong(&c, b)
	}
}

// bcastDown passes b down through the levels from top up to bottom. It enters each part once.
func (p *plan) bcastDown(b datatype.Buffer, root, top, bottom int) {
	for depth := top; depth < bottom; depth++ {
		if c, member := p.team.subgroup(depth, root); member {
			p.bcastAmong(&c, b)
		}
	}
}

func (p *plan) bcastAmong(c *subgroup, b datatype.Buffer) {
	switch p.team.chooseBcast(c, b.Size()) {
	case flat:
		p.bcastFlat(c, b)
	case alongTree:
		p.bcastTree(c, b)
	case sliced:
		p.bcastSliced(c, b)
	}
}
