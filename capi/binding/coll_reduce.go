package binding

import (
	"gompi/core/coll"
	"gompi/core/comm"
	"gompi/core/datatype"
	"gompi/core/info"
	"gompi/core/op"
	"gompi/core/request"
	"gompi/internal/mem"
)

func mpiReduce(v operands, o *op.Op, root int, c *comm.Comm) error {
	return done(blocking(c).reduce(v, o, root))
}

func mpiIreduce(v operands, o *op.Op, root int, c *comm.Comm) (*request.Request, error) {
	return nonblocking(c).reduce(v, o, root)
}

func mpiReduceInit(v operands, o *op.Op, root int, c *comm.Comm, _ *info.Info) (*request.Request, error) {
	return persistent(c).reduce(v, o, root)
}

func (c collective) reduce(v operands, o *op.Op, root int) (*request.Request, error) {
	switch send, recv, err := v.checkParts(root >= 0, c.Team.IsRoot(root)); {
	case err != nil:
		return nil, err
	case recv.Type != nil && c.skips(recv):
		return c.skipReduction(o, recv.Type)
	case c.blocks():
		return nil, c.Team.Reduce(send, recv, o, root)
	default:
		return c.carryOut(c.Team.PlanReduce(send, recv, o, root))
	}
}

func mpiAllreduce(v operands, o *op.Op, c *comm.Comm) error {
	return done(blocking(c).allreduce(v, o))
}

func mpiIallreduce(v operands, o *op.Op, c *comm.Comm) (*request.Request, error) {
	return nonblocking(c).allreduce(v, o)
}

func mpiAllreduceInit(v operands, o *op.Op, c *comm.Comm, _ *info.Info) (*request.Request, error) {
	return persistent(c).allreduce(v, o)
}

func (c collective) allreduce(v operands, o *op.Op) (*request.Request, error) {
	switch send, recv, err := v.checkParts(true, true); {
	case err != nil:
		return nil, err
	case c.skips(recv):
		return c.skipReduction(o, recv.Type)
	case c.blocks():
		return nil, c.Team.Allreduce(send, recv, o)
	default:
		return c.carryOut(c.Team.PlanAllreduce(send, recv, o))
	}
}

func mpiScan(v operands, o *op.Op, c *comm.Comm) error {
	return done(blocking(c).scan(v, o))
}

func mpiIscan(v operands, o *op.Op, c *comm.Comm) (*request.Request, error) {
	return nonblocking(c).scan(v, o)
}

func mpiScanInit(v operands, o *op.Op, c *comm.Comm, _ *info.Info) (*request.Request, error) {
	return persistent(c).scan(v, o)
}

func (c collective) scan(v operands, o *op.Op) (*request.Request, error) {
	switch send, recv, err := v.checkParts(true, true); {
	case err != nil:
		return nil, err
	case c.skips(recv):
		return c.skipReduction(o, recv.Type)
	case c.blocks():
		return nil, c.Team.Scan(send, recv, o)
	default:
		return c.carryOut(c.Team.PlanScan(send, recv, o))
	}
}

func mpiExscan(v operands, o *op.Op, c *comm.Comm) error {
	return done(blocking(c).exscan(v, o))
}

func mpiIexscan(v operands, o *op.Op, c *comm.Comm) (*request.Request, error) {
	return nonblocking(c).exscan(v, o)
}

func mpiExscanInit(v operands, o *op.Op, c *comm.Comm, _ *info.Info) (*request.Request, error) {
	return persistent(c).exscan(v, o)
}

func (c collective) exscan(v operands, o *op.Op) (*request.Request, error) {
	switch send, recv, err := v.checkParts(true, c.Rank > 0 || v.send().inPlace() || v.to != 0); {
	case err != nil:
		return nil, err
	case c.skips(recv):
		return c.skipReduction(o, recv.Type)
	case c.blocks():
		return nil, c.Team.Exscan(send, recv, o)
	default:
		return c.carryOut(c.Team.PlanExscan(send, recv, o))
	}
}

// checkParts checks the buffers that matter on a rank that gives a vector, gets one, or both.
func (v operands) checkParts(gives, gets bool) (send mem.Addr, recv datatype.Buffer, err error) {
	if b, ok := bufferFast(word(v.to), v.count, v.datatype); ok && gives && gets && plausible(word(v.from)) {
		return v.from, b, nil
	}
	if gives {
		recv, err = v.send().checkOrInPlace()
		send, recv.Addr = recv.Addr, 0
	}
	if gets && err == nil {
		recv, err = v.recv().check()
	}
	return send, recv, err
}

func mpiReduceScatterBlock(v operands, o *op.Op, c *comm.Comm) error {
	return done(blocking(c).reduceScatterBlock(v, o))
}

func mpiIreduceScatterBlock(v operands, o *op.Op, c *comm.Comm) (*request.Request, error) {
	return nonblocking(c).reduceScatterBlock(v, o)
}

func mpiReduceScatterBlockInit(v operands, o *op.Op, c *comm.Comm, _ *info.Info) (*request.Request, error) {
	return persistent(c).reduceScatterBlock(v, o)
}

func (c collective) reduceScatterBlock(v operands, o *op.Op) (*request.Request, error) {
	mine, err := v.recv().check()
	if err != nil {
		return nil, err
	}
	total, err := itemsIn(mine, c.Size())
	if err != nil {
		return nil, err
	}
	return c.scatterTotal(v.from, coll.Equal(mine), total, o)
}

func mpiReduceScatter(send, recv mem.Addr, counts unsized, t *datatype.Type, o *op.Op, c *comm.Comm) error {
	return done(blocking(c).reduceScatter(send, recv, counts, t, o))
}

func mpiIreduceScatter(send, recv mem.Addr, counts unsized, t *datatype.Type, o *op.Op, c *comm.Comm) (*request.Request, error) {
	return nonblocking(c).reduceScatter(send, recv, counts, t, o)
}

func mpiReduceScatterInit(send, recv mem.Addr, counts unsized, t *datatype.Type, o *op.Op, c *comm.Comm, _ *info.Info) (*request.Request, error) {
	return persistent(c).reduceScatter(send, recv, counts, t, o)
}

func (c collective) reduceScatter(send, recv mem.Addr, counts unsized, t *datatype.Type, o *op.Op) (*request.Request, error) {
	if err := counts.check(c.Size()); err != nil {
		return nil, err
	}
	blocks, total := coll.Blocks{Addr: recv, Type: t, Counts: counts.view(c.Size())}, 0
	for rank := range c.Size() {
		count := blocks.Counts.At(rank)
		if count < 0 {
			return nil, counts.negativeAt(rank, count)
		}
		if count > t.MaxCount()-total {
			return nil, errTooManyItems(t)
		}
		total += count
	}
	if _, err := checkBuffer(recv, blocks.Counts.At(c.Rank), t); err != nil {
		return nil, err
	}
	return c.scatterTotal(send, &blocks, total, o)
}

// scatterTotal finishes a reduce-scatter whose vector has so many items.
func (c collective) scatterTotal(send mem.Addr, recv *coll.Blocks, total int, o *op.Op) (*request.Request, error) {
	vector := send
	if inPlace(send) {
		send, vector = coll.InPlace, recv.Addr
	}
	if whole, err := checkBuffer(vector, total, recv.Type); err != nil {
		return nil, err
	} else if c.skips(whole) {
		return c.skipReduction(o, whole.Type)
	}
	return c.carryOut(c.Team.PlanReduceScatter(send, recv, o))
}
