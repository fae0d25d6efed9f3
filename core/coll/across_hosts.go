package coll

import (
	"gompi/core/datatype"
	"gompi/core/group"
	"gompi/core/sched"
)

// A board cannot span hosts. So where a team does, its blocking broadcasts, allreduces and barriers are split in
// two: the ranks of each host form a team of their own, which can have a board, and only one leader from each
// host sends messages. A rank that is alone on its host has no such team. It runs its ordinary schedule, which
// consists of exactly the leaders' part.

func (t *Team) bcastAcrossHosts(b datatype.Buffer, root int) error {
	p := t.plan()
	p.Exact = true
	p.bcastDown(b, root, 0, 1)
	err := run(p.Built())
	leader := t.onHost.channel.Peers.Rank(t.channel.Peers.Proc(root))
	if leader == group.Undefined {
		leader = 0
	}
	return sched.FirstError(err, t.onHost.bcastWhole(b, leader))
}

func (t *Team) allreduceAcrossHosts(v *sched.Vector) error {
	err := t.onHost.reduce(v, 0)
	p := t.planReduction(v)
	if hosts, leader := t.leadersAt(0, 0); leader {
		data := p.packed(v.Recv)
		p.allreduceAmong(&hosts, data, data, v.Size)
		p.unpack(v.Recv, data)
	}
	err = sched.FirstError(err, run(p.Built()))
	return sched.FirstError(err, t.onHost.bcastWhole(v.Recv, 0))
}
