package coll

import (
	"gompi/core/datatype"
	"gompi/core/op"
	"gompi/core/p2p"
	"gompi/core/sched"
	"gompi/internal/mem"
)

// A solver starts the same few nonblocking allreduces in every iteration, and to plan a short one
// takes a third of its time. So the engine keeps some of their schedules, as if they were persistent.

const keptBits = 3

// A keptPlan is the schedule of an allreduce, and all that it depends on.
type keptPlan struct {
	schedule *sched.Schedule
	context  p2p.Context // of the team, which may itself be freed and used again
	send     mem.Addr
	recv     datatype.Buffer
	op       *op.Op
}

// keptFor returns the one place for the calls that have a receive buffer.
func (e *Pool) keptFor(recv mem.Addr) *keptPlan {
	return &e.kept[uint64(recv)*0x9e3779b97f4a7c15>>(64-keptBits)]
}

func (k *keptPlan) serves(t *Team, send mem.Addr, recv datatype.Buffer, o *op.Op) bool {
	return k.op == o && k.context == t.channel.Context && k.send == send && k.recv == recv
}

func (k *keptPlan) replace(with keptPlan) {
	if k.schedule != nil {
		k.schedule.Drop()
	}
	*k = with
	k.schedule.Keep()
}
