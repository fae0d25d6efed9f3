package coll

import (
	"gompi/core/datatype"
	"gompi/core/op"
	"gompi/core/sched"
	"gompi/internal/mem"
)

// bind fills v for a rank that both gives and gets a vector.
func (t *Team) bind(v *sched.Vector, send mem.Addr, recv datatype.Buffer, o *op.Op) error {
	if send == recv.Addr || send == InPlace || recv.Addr == InPlace { // nothing else can be wrong with buffers of one shape
		if err := t.checkPair(datatype.Buffer{Addr: send, Count: recv.Count, Type: recv.Type}, recv); err != nil {
			return err
		}
	}
	return t.bindUnchecked(v, send, recv, o)
}

func (t *Team) bindUnchecked(v *sched.Vector, send mem.Addr, recv datatype.Buffer, o *op.Op) error {
	v.Send, v.Recv, v.Size = recv, recv, recv.Size()
	if send != InPlace {
		v.Send.Addr = send
	}
	if !t.bound(o, recv.Type) {
		bound, err := o.Bind(recv.Type)
		if err != nil {
			return err
		}
		recv.Type.Pin() // here and in a kept plan, its address stands for it
		t.reducer = sched.Reducer{Reducer: bound, Arena: &t.pool.messages.Arena}
	}
	v.Reducer = t.reducer
	return nil
}

// bound reports whether the team's last reduction was of this operation and datatype.
func (t *Team) bound(o *op.Op, of *datatype.Type) bool {
	return t.reducer.Op == o && t.reducer.Type == of
}

// planReduction starts the plan of a reduction.
func (t *Team) planReduction(v *sched.Vector) plan {
	p := t.plan()
	p.Reducer, p.Exact = v.Reducer, true
	return p
}
