package coll

import (
	"gompi/core/datatype"
	"gompi/core/op"
	"gompi/core/sched"
	"gompi/internal/mem"
)

// Reduce is Allreduce with the result at the root alone. Elsewhere, recv's address is not used.
func (t *Team) Reduce(send mem.Addr, recv datatype.Buffer, o *op.Op, root int) error {
	var v sched.Vector
	if err := t.bindRooted(&v, send, recv, o, root); err != nil {
		return err
	}
	return t.reduce(&v, root)
}

func (t *Team) reduce(v *sched.Vector, root int) error {
	if b := t.nextBoard(); b != nil && b.CanReduce(v) {
		return t.reduceOnBoard(v, root)
	}
	return run(t.planReduce(v, root))
}

// reduceOnBoard serves both reduce and allreduce, whose root is sched.EveryRank.
func (t *Team) reduceOnBoard(v *sched.Vector, root int) error {
	b, mapped := t.board, t.worthMapping(v)
	if mapped && b.OneGroup() {
		if over, err := b.ReduceMapped(v, root, t.prefersMapped(v)); over {
			return err
		}
	}
	if t.slicesOnBoard(v) {
		return b.ReduceSliced(v, root, mapped)
	}
	return b.ReduceTree(v, root)
}

// PlanReduce returns the schedule of Reduce.
func (t *Team) PlanReduce(send mem.Addr, recv datatype.Buffer, o *op.Op, root int) (*sched.Schedule, error) {
	var v sched.Vector
	if err := t.bindRooted(&v, send, recv, o, root); err != nil {
		return nil, err
	}
	return t.planReduce(&v, root)
}

// bindRooted is bind for a reduce, in which only the root has a receive buffer.
func (t *Team) bindRooted(v *sched.Vector, send mem.Addr, recv datatype.Buffer, o *op.Op, root int) error {
	if err := t.checkRoot(root); err != nil {
		return err
	}
	switch {
	case root == NoRoot:
		return nil
	case root == Root:
		return t.bind(v, 0, recv, o)
	case t.IsRoot(root):
		return t.bind(v, send, recv, o)
	case send == InPlace:
		return errInPlace()
	}
	return t.bindUnchecked(v, send, recv, o)
}

func (t *Team) planReduce(v *sched.Vector, root int) (*sched.Schedule, error) {
	p := t.planReduction(v)
	if t.plansMapped(v) {
		p.tryMapped(v, root)
	}
	switch {
	case t.Inter():
		p.reduceInter(v, root)
	case t.IsRoot(root):
		out := p.staging(v.Recv)
		p.reduce(out, p.packed(v.Send), v.Size, root)
		p.unpack(v.Recv, out)
	default:
		p.reduce(0, p.packed(v.Send), v.Size, root)
	}
	return p.Built()
}

// reduce leaves the result in the root's out. Other ranks pass either room for partial results, or 0.
func (p *plan) reduce(out, in mem.Addr, size, root int) {
	if t := p.team; t.layered(&p.Reducer) {
		p.reduceUp(out, in, size, root, 0)
	} else {
		g := t.everyone(root)
		p.reduceAmong(&g, out, in, size)
	}
}

// reduceUp reduces through the levels of the hierarchy, from the last up to top, so that only one vector leaves each
// part. It returns where this rank has the result for the largest part that it leads.
func (p *plan) reduceUp(out, in mem.Addr, size, root, top int) mem.Addr {
	for depth := len(p.team.levels) - 1; depth >= top; depth-- {
		g, member := p.team.leadersAt(depth, root)
		if !member {
			break
		}
		if out == 0 && g.me == g.root {
			out = p.Scratch(size)
		}
		p.reduceAmong(&g, out, in, size)
		in = out
	}
	return in
}

func (p *plan) reduceAmong(g *subgroup, out, in mem.Addr, size int) {
	switch p.team.chooseReduction(g, size, &p.Reducer) {
	case flat:
		p.reduceFlat(g, out, in, size)
	case alongTree:
		p.reduceTree(g, out, in, size)
	case sliced:
		p.reduceSliced(g, out, in, size, g.root)
	case slicedByTree:
		p.reduceHalving(g, out, in, size, g.root)
	}
}
