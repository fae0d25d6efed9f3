package coll

import (
	"gompi/core/datatype"
	"gompi/core/op"
	"gompi/core/p2p"
	"gompi/core/sched"
	"gompi/internal/mem"
)

// A solver starts the same few nonblocking allreduces in every iteration, and planning a short one takes a third of its
// time. So a pool caches some of their schedules, and runs them again as if they were persistent. The cache is
// direct-mapped, by the address of the receive buffer.
const cacheBits = 3

// A cachedPlan is the schedule of an allreduce, and all the arguments that it depends on.
type cachedPlan struct {
	schedule *sched.Schedule
	context  p2p.Context // stands for the team, whose Team value may be freed and reused
	send     mem.Addr
	recv     datatype.Buffer
	op       *op.Op
}

// cacheEntry returns the only entry that can hold a call with this receive buffer.
func (p *Pool) cacheEntry(recv mem.Addr) *cachedPlan {
	return &p.cached[uint64(recv)*0x9e3779b97f4a7c15>>(64-cacheBits)]
}

func (c *cachedPlan) serves(t *Team, send mem.Addr, recv datatype.Buffer, o *op.Op) bool {
	return c.op == o && c.context == t.channel.Context && c.send == send && c.recv == recv
}

func (c *cachedPlan) replace(with cachedPlan) {
	if c.schedule != nil {
		c.schedule.Drop()
	}
	*c = with
	c.schedule.Keep()
}
