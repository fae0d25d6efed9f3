package coll

import (
	"gompi/core/datatype"
	"gompi/core/op"
	"gompi/core/sched"
	"gompi/internal/mem"
)

// ReduceScatter combines all ranks' vectors, which hold a block for each rank of their side, and
// leaves this rank's block of the result at recv.Addr. Recv has no displacements.
func (t *Team) ReduceScatter(send mem.Addr, recv *Blocks, o *op.Op) error {
	return run(t.PlanReduceScatter(send, recv, o))
}

// PlanReduceScatter returns the schedule of ReduceScatter.
func (t *Team) PlanReduceScatter(send mem.Addr, recv *Blocks, o *op.Op) (*sched.Schedule, error) {
	whole := datatype.Buffer{Addr: send, Count: recv.Items(0, t.Size()), Type: recv.Type}
	mine := datatype.Buffer{Addr: recv.Addr, Count: recv.Items(t.Rank(), t.Rank()+1), Type: recv.Type}
	if err := t.checkPair(whole, mine); err != nil {
		return nil, err
	}
	var v sched.Vector
	whole.Addr = recv.Addr
	if err := t.bindUnchecked(&v, send, whole, o); err != nil {
		return nil, err
	}
	p := t.planReduction(&v)
	in := p.packed(v.Send)
	switch {
	case t.Inter():
		p.reduceScatterInter(mine, in, recv, v.Size)
	case t.chooseReduceScatter(v.Size, &v.Reducer) == flat:
		p.reduceScatterFlat(mine, in, recv, send == InPlace || send == recv.Addr)
	default:
		p.reduceScatterTree(mine, in, recv, v.Size)
	}
	return p.Built()
}
