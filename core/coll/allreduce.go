package coll

import (
	"gompi/core/coll/board"
	"gompi/core/datatype"
	"gompi/core/op"
	"gompi/core/sched"
	"gompi/internal/mem"
)

// Allreduce leaves in every rank's recv the combination of all ranks' vectors, which lie at send
// as recv does at its address. In an inter team, each side gets that of the other side.
func (t *Team) Allreduce(send mem.Addr, recv datatype.Buffer, o *op.Op) error {
	if b, size := t.readyBoard(), recv.Size(); b != nil && size <= board.InlineSize && t.bound(o, recv.Type) && t.reducer.Kernel != nil &&
		send != recv.Addr && recv.Addr != InPlace {
		if send == InPlace {
			send = recv.Addr
		}
		return b.AllreduceInline(t.reducer, recv.Addr, send, size)
	}
	var v sched.Vector
	if err := t.bind(&v, send, recv, o); err != nil {
		return err
	}
	if b := t.nextBoard(); b != nil && takes(b, &v) {
		return t.reduceOnBoard(&v, sched.EveryRank)
	}
	return t.allreduceByMessages(&v)
}

func (t *Team) allreduceByMessages(v *sched.Vector) error {
	if t.near != nil && t.layered(&v.Reducer) {
		return t.allreduceNear(v)
	}
	return run(t.planAllreduce(v))
}

// PlanAllreduce returns the schedule of Allreduce.
func (t *Team) PlanAllreduce(send mem.Addr, recv datatype.Buffer, o *op.Op) (*sched.Schedule, error) {
	kept := t.pool.keptFor(recv.Addr)
	if kept.serves(t, send, recv, o) && kept.schedule.Reuse() {
		return kept.schedule, nil
	}
	var v sched.Vector
	if err := t.bind(&v, send, recv, o); err != nil {
		return nil, err
	}
	s, err := t.planAllreduce(&v)
	if err == nil && t.short(v.Size) {
		kept.replace(keptPlan{s, t.channel.Context, send, recv, o})
	}
	return s, err
}

func (t *Team) planAllreduce(v *sched.Vector) (*sched.Schedule, error) {
	p := t.planReduction(v)
	if t.triesMapped(v) {
		p.tryMapped(board.NewMapped(v, t.Rank(), sched.EveryRank, t.prefersMapped(v)))
	}
	in, out := p.packed(v.Send), p.staging(v.Recv)
	switch {
	case t.Inter():
		p.allreduceInter(out, in, v.Size)
	case t.layered(&v.Reducer):
		p.allreduceLayered(out, in, v.Size, len(t.levels))
	default:
		c := t.everyone(0)
		p.allreduceAmong(&c, out, in, v.Size)
	}
	p.unpack(v.Recv, out)
	return p.Built()
}

// allreduceLayered reduces up the levels above bottom, among the leaders of the first, and
// broadcasts back down.
func (p *plan) allreduceLayered(out, in mem.Addr, size, bottom int) {
	in = p.reduceUp(out, in, size, 0, 1, bottom)
	if c, member := p.team.subgroup(0, 0); member {
		p.allreduceAmong(&c, out, in, size)
	}
	p.bcastDown(datatype.Bytes(out, size), 0, 1, bottom)
}

// allreduceAmong and its algorithms take packed vectors, which may be the same.
func (p *plan) allreduceAmong(c *subgroup, out, in mem.Addr, size int) {
	switch p.team.chooseReduction(c, size, &p.Reducer) {
	case flat:
		p.allreduceFlat(c, out, in, size)
	case alongTree:
		p.allreduceDoubling(c, out, in, size)
	case sliced:
		p.reduceSliced(c, out, in, size, sched.EveryRank)
	}
}
