package coll

import (
	"gompi/core/datatype"
	"gompi/core/errs"
	"gompi/core/op"
	"gompi/core/sched"
	"gompi/internal/mem"
)

// Scan leaves in recv the combination of the vectors of all ranks up to this one.
func (t *Team) Scan(send mem.Addr, recv datatype.Buffer, o *op.Op) error {
	return t.scan(send, recv, o, t.Rank()+1)
}

// Exscan is Scan without this rank's vector. It leaves rank 0's recv alone.
func (t *Team) Exscan(send mem.Addr, recv datatype.Buffer, o *op.Op) error {
	return t.scan(send, recv, o, t.Rank())
}

// PlanScan returns the schedule of Scan.
func (t *Team) PlanScan(send mem.Addr, recv datatype.Buffer, o *op.Op) (*sched.Schedule, error) {
	return t.planScan(send, recv, o, t.Rank()+1)
}

// PlanExscan returns the schedule of Exscan.
func (t *Team) PlanExscan(send mem.Addr, recv datatype.Buffer, o *op.Op) (*sched.Schedule, error) {
	return t.planScan(send, recv, o, t.Rank())
}

// scan combines the vectors of the ranks below limit.
func (t *Team) scan(send mem.Addr, recv datatype.Buffer, o *op.Op, limit int) error {
	var v sched.Vector
	if err := t.bindScan(&v, send, recv, o, limit); err != nil {
		return err
	}
	if t.size == 2 {
		return t.scanPair(&v, limit)
	}
	if b := t.nextBoard(); b != nil && b.CanReduce(&v) {
		return b.Scan(&v, limit)
	}
	return run(t.planScan(send, recv, o, limit))
}

func (t *Team) bindScan(v *sched.Vector, send mem.Addr, recv datatype.Buffer, o *op.Op, limit int) error {
	switch {
	case t.Inter():
		return errs.New(errs.Comm, "a scan is not defined on an intercommunicator")
	case limit == 0 && recv.Addr == 0:
		return t.bindUnchecked(v, send, recv, o)
	}
	return t.bind(v, send, recv, o)
}

func (t *Team) planScan(send mem.Addr, recv datatype.Buffer, o *op.Op, limit int) (*sched.Schedule, error) {
	var v sched.Vector
	if err := t.bindScan(&v, send, recv, o, limit); err != nil {
		return nil, err
	}
	p, g := t.planReduction(&v), t.everyone(0)
	in, out := p.packed(v.Send), p.staging(v.Recv)
	if t.chooseScan(v.Size) == flat {
		p.scanFlat(&g, limit, out, in, v.Size)
	} else {
		p.scanDoubling(&g, limit, out, in, v.Size)
	}
	if limit > 0 {
		p.unpack(v.Recv, out)
	}
	return p.Built()
}
