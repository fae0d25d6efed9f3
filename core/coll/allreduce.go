package coll

import (
	"gompi/core/coll/board"
	"gompi/core/datatype"
	"gompi/core/op"
	"gompi/core/sched"
	"gompi/internal/mem"
)

// Allreduce leaves in every rank's recv the combination of all ranks' vectors. The vector at send has the count and
// the datatype of recv. In an inter team, each side gets the combination of the other side's vectors.
//
// There are three routes: the board if the team has one (reduceOnBoard); a board on each host and messages between
// the hosts (allreduceAcrossHosts); or a schedule, as in a nonblocking call (planAllreduce).
func (t *Team) Allreduce(send mem.Addr, recv datatype.Buffer, o *op.Op) error {
	// This is the fast path of the first route, for a few numbers with the operation and datatype of the last reduction.
	if b, size := t.readyBoard(), recv.Size(); b != nil && size <= board.InlineSize && t.bound(o, recv.Type) &&
		t.reducer.Kernel != nil && send != recv.Addr && recv.Addr != InPlace {
		if send == InPlace {
			send = recv.Addr
		}
		reducer := t.reducer // a reduction that is planned during the wait would replace the team's
		return b.AllreduceInline(&reducer, recv.Addr, send, size)
	}
	var v sched.Vector
	if err := t.bind(&v, send, recv, o); err != nil {
		return err
	}
	if b := t.nextBoard(); b != nil && b.CanReduce(&v) {
		return t.reduceOnBoard(&v, sched.EveryRank)
	}
	return t.allreduceOffBoard(&v)
}

func (t *Team) allreduceOffBoard(v *sched.Vector) error {
	if t.onHost != nil && t.layered(&v.Reducer) {
		return t.allreduceAcrossHosts(v)
	}
	return run(t.planAllreduce(v))
}

// PlanAllreduce returns the schedule of Allreduce, for a nonblocking or a persistent call.
func (t *Team) PlanAllreduce(send mem.Addr, recv datatype.Buffer, o *op.Op) (*sched.Schedule, error) {
	cached := t.pool.cacheEntry(recv.Addr)
	if cached.serves(t, send, recv, o) && cached.schedule.Reuse() {
		return cached.schedule, nil
	}
	var v sched.Vector
	if err := t.bind(&v, send, recv, o); err != nil {
		return nil, err
	}
	s, err := t.planAllreduce(&v)
	if err == nil && t.short(v.Size) {
		cached.replace(cachedPlan{s, t.channel.Context, send, recv, o})
	}
	return s, err
}

func (t *Team) planAllreduce(v *sched.Vector) (*sched.Schedule, error) {
	p := t.planReduction(v)
	if t.plansMapped(v) {
		p.tryMapped(v, sched.EveryRank) // if that works when the schedule runs, it skips all that follows
	}
	in, out := p.packed(v.Send), p.staging(v.Recv)
	switch {
	case t.Inter():
		p.allreduceInter(out, in, v.Size)
	case t.layered(&v.Reducer):
		p.allreduceLayered(out, in, v.Size)
	default:
		g := t.everyone(0)
		p.allreduceAmong(&g, out, in, v.Size)
	}
	p.unpack(v.Recv, out)
	return p.Built()
}

// allreduceLayered reduces up the hierarchy, allreduces among the leaders of its first level, and broadcasts back down.
func (p *plan) allreduceLayered(out, in mem.Addr, size int) {
	in = p.reduceUp(out, in, size, 0, 1)
	if g, member := p.team.leadersAt(0, 0); member {
		p.allreduceAmong(&g, out, in, size)
	}
	p.bcastDown(datatype.Bytes(out, size), 0, 1, len(p.team.levels))
}

// allreduceAmong adds the steps of one algorithm. Each takes size packed bytes at in, and leaves the result at out,
// which may be the same address.
func (p *plan) allreduceAmong(g *subgroup, out, in mem.Addr, size int) {
	switch p.team.chooseReduction(g, size, &p.Reducer) {
	case flat:
		p.allreduceFlat(g, out, in, size)
	case alongTree:
		p.allreduceDoubling(g, out, in, size)
	case sliced:
		p.reduceSliced(g, out, in, size, sched.EveryRank)
	case slicedByTree:
		p.reduceHalving(g, out, in, size, sched.EveryRank)
	}
}
