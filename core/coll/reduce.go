package coll

import (
	"gompi/core/coll/board"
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
	if b := t.nextBoard(); b != nil && takes(b, v) {
		return t.reduceOnBoard(v, root)
	}
	return run(t.planReduce(v, root))
}

// PlanReduce returns the schedule of Reduce.
func (t *Team) PlanReduce(send mem.Addr, recv datatype.Buffer, o *op.Op, root int) (*sched.Schedule, error) {
	var v sched.Vector
	if err := t.bindRooted(&v, send, recv, o, root); err != nil {
		return nil, err
	}
	return t.planReduce(&v, root)
}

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
	if t.triesMapped(v) {
		p.tryMapped(board.NewMapped(v, t.Rank(), root, t.prefersMapped(v)))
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

// reduce leaves the result in the root's out. Other ranks pass room for partial results, or 0.
func (p *plan) reduce(out, in mem.Addr, size, root int) {
	if t := p.team; t.layered(&p.Reducer) {
		p.reduceUp(out, in, size, root, 0, len(t.levels))
	} else {
		c := t.everyone(root)
		p.reduceAmong(&c, out, in, size)
	}
}

// reduceUp reduces through the levels above bottom, up to top. A vector leaves each part once. It
// returns where this rank has the result for the highest part that it leads.
func (p *plan) reduceUp(out, in mem.Addr, size, root, top, bottom int) mem.Addr {
	for depth := bottom - 1; depth >= top; depth-- {
		c, member := p.team.subgroup(depth, root)
		if !member {
			break
		}
		if out == 0 && c.me == c.root {
			out = p.Scratch(size)
		}
		p.reduceAmong(&c, out, in, size)
		in = out
	}
	return in
}

func (p *plan) reduceAmong(c *subgroup, out, in mem.Addr, size int) {
	switch p.team.chooseReduction(c, size, &p.Reducer) {
	case flat:
		p.reduceFlat(c, out, in, size)
	case alongTree:
		p.reduceTree(c, out, in, size)
	case sliced:
		p.reduceSliced(c, out, in, size, c.root)
	}
}

// reduceOnBoard serves reduce and allreduce.
func (t *Team) reduceOnBoard(v *sched.Vector, root int) error {
	if t.triesMapped(v) {
		if over, err := t.board.ReduceMapped(v, root, t.prefersMapped(v)); over {
			return err
		}
	}
	return t.board.Reduce(v, root, t.slicesOnBoard(v))
}
