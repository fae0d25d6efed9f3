package binding

import (
	"gompi/core/coll"
	"gompi/core/comm"
	"gompi/core/datatype"
	"gompi/core/errs"
	"gompi/core/info"
	"gompi/core/request"
	"gompi/core/tolerance"
)

func mpiBcast(buffer lazyBuffer, root int, c *comm.Comm) error {
	return done(blocking(c).bcast(buffer, root))
}

func mpiIbcast(buffer lazyBuffer, root int, c *comm.Comm) (*request.Request, error) {
	return nonblocking(c).bcast(buffer, root)
}

func mpiBcastInit(buffer lazyBuffer, root int, c *comm.Comm, _ *info.Info) (*request.Request, error) {
	return persistent(c).bcast(buffer, root)
}

func (c collective) bcast(buffer lazyBuffer, root int) (_ *request.Request, err error) {
	var b datatype.Buffer
	if root != coll.NoRoot {
		if b, err = buffer.check(); err != nil {
			return nil, err
		}
	}
	switch {
	case root >= 0 && c.skips(b):
		return c.skip()
	case !c.blocks():
		return c.carryOut(c.Team.PlanBcast(b, root))
	}
	if err = c.Team.Bcast(b, root); err != nil && errs.ClassOf(err) == errs.NotSame && tolerance.ShortBroadcast.Tolerated() {
		return nil, nil
	}
	return nil, err
}

func mpiGather(send, recv lazyBuffer, root int, c *comm.Comm) error {
	return done(blocking(c).gather(send, recv.equal(), root))
}

func mpiIgather(send, recv lazyBuffer, root int, c *comm.Comm) (*request.Request, error) {
	return nonblocking(c).gather(send, recv.equal(), root)
}

func mpiGatherInit(send, recv lazyBuffer, root int, c *comm.Comm, _ *info.Info) (*request.Request, error) {
	return persistent(c).gather(send, recv.equal(), root)
}

func mpiGatherv(send lazyBuffer, recv lazyBlocks, root int, c *comm.Comm) error {
	return done(blocking(c).gather(send, &recv, root))
}

func mpiIgatherv(send lazyBuffer, recv lazyBlocks, root int, c *comm.Comm) (*request.Request, error) {
	return nonblocking(c).gather(send, &recv, root)
}

func mpiGathervInit(send lazyBuffer, recv lazyBlocks, root int, c *comm.Comm, _ *info.Info) (*request.Request, error) {
	return persistent(c).gather(send, &recv, root)
}

func (c collective) gather(send lazyBuffer, recv *lazyBlocks, root int) (*request.Request, error) {
	var in coll.Blocks
	switch out, err := c.checkRooted(send, recv, &in, root); {
	case err != nil:
		return nil, err
	case c.skipsRooted(out, &in, recv.varying, root):
		return c.skip()
	case c.blocks() && recv.varying:
		return nil, c.Team.Gatherv(out, &in, root)
	case c.blocks():
		return nil, c.Team.Gather(out, &in, root)
	case recv.varying:
		return c.carryOut(c.Team.PlanGatherv(out, &in, root))
	default:
		return c.carryOut(c.Team.PlanGather(out, &in, root))
	}
}

func mpiScatter(send, recv lazyBuffer, root int, c *comm.Comm) error {
	return done(blocking(c).scatter(send.equal(), recv, root))
}

func mpiIscatter(send, recv lazyBuffer, root int, c *comm.Comm) (*request.Request, error) {
	return nonblocking(c).scatter(send.equal(), recv, root)
}

func mpiScatterInit(send, recv lazyBuffer, root int, c *comm.Comm, _ *info.Info) (*request.Request, error) {
	return persistent(c).scatter(send.equal(), recv, root)
}

func mpiScatterv(send lazyBlocks, recv lazyBuffer, root int, c *comm.Comm) error {
	return done(blocking(c).scatter(&send, recv, root))
}

func mpiIscatterv(send lazyBlocks, recv lazyBuffer, root int, c *comm.Comm) (*request.Request, error) {
	return nonblocking(c).scatter(&send, recv, root)
}

func mpiScattervInit(send lazyBlocks, recv lazyBuffer, root int, c *comm.Comm, _ *info.Info) (*request.Request, error) {
	return persistent(c).scatter(&send, recv, root)
}

func (c collective) scatter(send *lazyBlocks, recv lazyBuffer, root int) (*request.Request, error) {
	var out coll.Blocks
	switch in, err := c.checkRooted(recv, send, &out, root); {
	case err != nil:
		return nil, err
	case c.skipsRooted(in, &out, send.varying, root):
		return c.skip()
	case send.varying:
		return c.carryOut(c.Team.PlanScatterv(&out, in, root))
	case c.blocks():
		return nil, c.Team.Scatter(&out, in, root)
	default:
		return c.carryOut(c.Team.PlanScatter(&out, in, root))
	}
}

// checkRooted checks whichever matter on this rank: its one block, and the root's many.
func (c collective) checkRooted(one lazyBuffer, many *lazyBlocks, into *coll.Blocks, root int) (datatype.Buffer, error) {
	if c.Team.IsRoot(root) {
		if err := many.check(into, c.Team.Peers(), nil); err != nil {
			return datatype.Buffer{}, err
		}
	}
	if root == coll.Root || root == coll.NoRoot {
		return datatype.Buffer{}, nil
	}
	return one.checkOrInPlace()
}
