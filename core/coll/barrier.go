package coll

import (
	"gompi/core/datatype"
	"gompi/core/op"
	"gompi/core/sched"
)

// A barrier made of messages is an allreduce of nothing.
var nothing = datatype.Bytes(0, 0)

// Barrier returns when every rank has called it; in an inter team, every rank of the other side.
func (t *Team) Barrier() error {
	if b := t.nextBoard(); b != nil {
		return b.Barrier()
	}
	var v sched.Vector
	if err := t.bind(&v, 0, nothing, op.Bor); err != nil {
		return err
	}
	return t.allreduceOffBoard(&v)
}

// PlanBarrier returns the schedule of Barrier.
func (t *Team) PlanBarrier() (*sched.Schedule, error) { return t.PlanAllreduce(0, nothing, op.Bor) }
