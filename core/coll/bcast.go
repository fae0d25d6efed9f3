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
	if t.located().onHost != nil {
		return t.bcastAcrossHosts(b, root)
	}
	return t.bcastWhole(b, root)
}

// bcastWhole is Bcast for a team that is not split by hosts.
func (t *Team) bcastWhole(b datatype.Buffer, root int) error {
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
		g := t.everyone(root)
		p.bcastAmong(&g, b)
	}
}

// bcastDown passes b down the hierarchy, through the levels from top to just before bottom. It enters each part once.
func (p *plan) bcastDown(b datatype.Buffer, root, top, bottom int) {
	for depth := top; depth < bottom; depth++ {
		if g, member := p.team.leadersAt(depth, root); member {
			p.bcastAmong(&g, b)
		}
	}
}

func (p *plan) bcastAmong(g *subgroup, b datatype.Buffer) {
	switch p.team.chooseBcast(g, b.Size()) {
	case flat:
		p.bcastFlat(g, b)
	case alongTree:
		p.bcastTree(g, b)
	case slicedByTree:
		p.bcastScattered(g, b)
	}
}
