package binding

import (
	"gompi/core/coll"
	"gompi/core/comm"
	"gompi/core/info"
	"gompi/core/request"
	"gompi/core/tolerance"
)

func mpiBarrier(c *comm.Comm) error {
	return done(blocking(c).barrier())
}

func mpiIbarrier(c *comm.Comm) (*request.Request, error) {
	return nonblocking(c).barrier()
}

func mpiBarrierInit(c *comm.Comm, _ *info.Info) (*request.Request, error) {
	return persistent(c).barrier()
}

func (c collective) barrier() (*request.Request, error) {
	if c.blocks() {
		return nil, c.Team.Barrier()
	}
	return c.carryOut(c.Team.PlanBarrier())
}

func mpiAllgather(send, recv lazyBuffer, c *comm.Comm) error {
	return done(blocking(c).allgather(send, recv.equal()))
}

func mpiIallgather(send, recv lazyBuffer, c *comm.Comm) (*request.Request, error) {
	return nonblocking(c).allgather(send, recv.equal())
}

func mpiAllgatherInit(send, recv lazyBuffer, c *comm.Comm, _ *info.Info) (*request.Request, error) {
	return persistent(c).allgather(send, recv.equal())
}

func mpiAllgatherv(send lazyBuffer, recv lazyBlocks, c *comm.Comm) error {
	return done(blocking(c).allgather(send, &recv))
}

func mpiIallgatherv(send lazyBuffer, recv lazyBlocks, c *comm.Comm) (*request.Request, error) {
	return nonblocking(c).allgather(send, &recv)
}

func mpiAllgathervInit(send lazyBuffer, recv lazyBlocks, c *comm.Comm, _ *info.Info) (*request.Request, error) {
	return persistent(c).allgather(send, &recv)
}

func (c collective) allgather(send lazyBuffer, recv *lazyBlocks) (*request.Request, error) {
	var in coll.Blocks
	out, err := send.checkOrInPlace()
	if err = firstError(err, recv.check(&in, c.Team.Peers(), nil)); err != nil {
		return nil, err
	}
	if c.skipsAll(&in) {
		return c.skip()
	}
	if c.blocks() {
		return nil, c.Team.Allgather(out, &in)
	}
	return c.carryOut(c.Team.PlanAllgather(out, &in))
}

func mpiAlltoall(send, recv lazyBuffer, c *comm.Comm) error {
	return done(blocking(c).alltoall(send.equal(), recv.equal()))
}

func mpiIalltoall(send, recv lazyBuffer, c *comm.Comm) (*request.Request, error) {
	return nonblocking(c).alltoall(send.equal(), recv.equal())
}

func mpiAlltoallInit(send, recv lazyBuffer, c *comm.Comm, _ *info.Info) (*request.Request, error) {
	return persistent(c).alltoall(send.equal(), recv.equal())
}

func mpiAlltoallv(send, recv lazyBlocks, c *comm.Comm) error {
	return done(blocking(c).alltoall(&send, &recv))
}

func mpiIalltoallv(send, recv lazyBlocks, c *comm.Comm) (*request.Request, error) {
	return nonblocking(c).alltoall(&send, &recv)
}

func mpiAlltoallvInit(send, recv lazyBlocks, c *comm.Comm, _ *info.Info) (*request.Request, error) {
	return persistent(c).alltoall(&send, &recv)
}

func mpiAlltoallw(send, recv lazyBlocks, c *comm.Comm) error {
	return done(blocking(c).alltoall(&send, &recv))
}

func mpiIalltoallw(send, recv lazyBlocks, c *comm.Comm) (*request.Request, error) {
	return nonblocking(c).alltoall(&send, &recv)
}

func mpiAlltoallwInit(send, recv lazyBlocks, c *comm.Comm, _ *info.Info) (*request.Request, error) {
	return persistent(c).alltoall(&send, &recv)
}

func (c collective) alltoall(send, recv *lazyBlocks) (*request.Request, error) {
	var out, in coll.Blocks
	n := c.Team.Peers()
	if err := firstError(send.check(&out, n, &sendTypes), recv.check(&in, n, &recvTypes)); err != nil {
		return nil, err
	}
	if out.Addr == in.Addr && !c.Inter() && sameBlocks(&out, &in, n) && tolerance.AliasedBuffers.Tolerated() {
		out = coll.Blocks{Addr: coll.InPlace}
	}
	if !recv.varying && c.skipsAll(&in) {
		return c.skip()
	}
	if c.blocks() {
		return nil, c.Team.Alltoall(&out, &in)
	}
	return c.carryOut(c.Team.PlanAlltoall(&out, &in))
}

// sameBlocks reports whether two buffers have the same n blocks, with some data in them.
func sameBlocks(a, b *coll.Blocks, n int) (same bool) {
	for i := 0; i < n && a.Addr != coll.InPlace; i++ {
		if a.Block(i) != b.Block(i) {
			return false
		}
		same = same || a.Block(i).Size() > 0
	}
	return same
}
