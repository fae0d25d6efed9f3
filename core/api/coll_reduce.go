package api

// The reductions. The count and the datatype of recv also describe the vector at send.

import (
	"gompi/core/coll"
	"gompi/core/comm"
	"gompi/core/datatype"
	"gompi/core/errs"
	"gompi/core/op"
	"gompi/core/request"
	"gompi/core/tolerance"
	"gompi/internal/mem"
)

func Reduce(f Form, send mem.Addr, recv Buffer, o *op.Op, root int, c *comm.Comm) (*request.Request, error) {
	switch send, recv, err := checkVectors(send, recv, root >= 0, c.Team.IsRoot(root)); {
	case err != nil:
		return nil, err
	case recv.Type != nil && f.Skips(c, recv.Size()):
		return skipReduction(c, o, recv.Type)
	case f == Blocking:
		return nil, c.Team.Reduce(send, recv, o, root)
	default:
		return collective{c, f}.carryOut(c.Team.PlanReduce(send, recv, o, root))
	}
}

func Allreduce(f Form, send mem.Addr, recv Buffer, o *op.Op, c *comm.Comm) (*request.Request, error) {
	switch send, recv, err := checkVectors(send, recv, true, true); {
	case err != nil:
		return nil, err
	case f.Skips(c, recv.Size()):
		return skipReduction(c, o, recv.Type)
	case f == Blocking:
		return nil, c.Team.Allreduce(send, recv, o)
	default:
		return collective{c, f}.carryOut(c.Team.PlanAllreduce(send, recv, o))
	}
}

func Scan(f Form, send mem.Addr, recv Buffer, o *op.Op, c *comm.Comm) (*request.Request, error) {
	switch send, recv, err := checkVectors(send, recv, true, true); {
	case err != nil:
		return nil, err
	case f.Skips(c, recv.Size()):
		return skipReduction(c, o, recv.Type)
	case f == Blocking:
		return nil, c.Team.Scan(send, recv, o)
	default:
		return collective{c, f}.carryOut(c.Team.PlanScan(send, recv, o))
	}
}

func Exscan(f Form, send mem.Addr, recv Buffer, o *op.Op, c *comm.Comm) (*request.Request, error) {
	switch send, recv, err := checkVectors(send, recv, true, c.Rank > 0 || send == coll.InPlace || recv.Addr != 0); {
	case err != nil:
		return nil, err
	case f.Skips(c, recv.Size()):
		return skipReduction(c, o, recv.Type)
	case f == Blocking:
		return nil, c.Team.Exscan(send, recv, o)
	default:
		return collective{c, f}.carryOut(c.Team.PlanExscan(send, recv, o))
	}
}

// checkVectors checks the buffers that matter on a rank that gives a vector, gets one, or both.
func checkVectors(from mem.Addr, to Buffer, gives, gets bool) (send mem.Addr, recv datatype.Buffer, err error) {
	if to.Ordinary() && gives && gets && Plausible(from) {
		return from, datatype.Buffer{Addr: to.Addr, Count: to.Count, Type: to.Type}, nil
	}
	if gives {
		recv, err = Buffer{from, to.Count, to.Type, to.Handle}.checkOrInPlace()
		send, recv.Addr = recv.Addr, 0
	}
	if gets && err == nil {
		recv, err = to.Check()
	}
	return send, recv, err
}

func ReduceScatterBlock(f Form, send mem.Addr, recv Buffer, o *op.Op, c *comm.Comm) (*request.Request, error) {
	mine, err := recv.Check()
	if err != nil {
		return nil, err
	}
	total, err := itemsIn(mine, c.Size())
	if err != nil {
		return nil, err
	}
	return scatterTotal(f, send, coll.Equal(mine), total, o, c)
}

// ReduceScatter is given a datatype that is committed.
func ReduceScatter(f Form, send, recv mem.Addr, counts Array, t *datatype.Type, o *op.Op, c *comm.Comm) (*request.Request, error) {
	if err := counts.Check(c.Size()); err != nil {
		return nil, err
	}
	blocks, total := coll.Blocks{Addr: recv, Type: t, Counts: counts.View(c.Size())}, 0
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
	if _, err := checkMemory(recv, blocks.Counts.At(c.Rank), t); err != nil {
		return nil, err
	}
	return scatterTotal(f, send, &blocks, total, o, c)
}

// scatterTotal finishes a reduce-scatter whose vector has so many items.
func scatterTotal(f Form, send mem.Addr, recv *coll.Blocks, total int, o *op.Op, c *comm.Comm) (*request.Request, error) {
	vector := send
	if send == coll.InPlace {
		vector = recv.Addr
	}
	if whole, err := checkMemory(vector, total, recv.Type); err != nil {
		return nil, err
	} else if f.Skips(c, whole.Size()) {
		return skipReduction(c, o, whole.Type)
	}
	return collective{c, f}.carryOut(c.Team.PlanReduceScatter(send, recv, o))
}

func ReduceLocal(send mem.Addr, recv Buffer, o *op.Op) error {
	in, err := Buffer{send, recv.Count, recv.Type, recv.Handle}.Check()
	if err != nil {
		return err
	}
	inout, err := checkMemory(recv.Addr, in.Count, in.Type)
	if err != nil {
		return err
	}
	reducer, err := o.Bind(in.Type)
	if err != nil {
		return err
	}
	if in.Addr == inout.Addr && in.Size() > 0 && !tolerance.AliasedBuffers.Tolerated() {
		return errs.New(errs.Buffer, "inbuf and inoutbuf are the same buffer, %#x", uintptr(in.Addr))
	}
	return reducer.Combine(inout.Addr, in.Addr, inout.Addr, in.Count)
}
