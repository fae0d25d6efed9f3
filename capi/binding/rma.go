package binding

import (
	"gompi/core/datatype"
	"gompi/core/op"
	"gompi/core/p2p"
	"gompi/core/request"
	"gompi/core/rma"
	"gompi/core/tolerance"
	"gompi/internal/mem"
)

func targetFast(rank word, w *rma.Window) (int, bool) { return rank, uint(rank) < uint(w.Size()) }

func targetArg(rank word, w *rma.Window) (int, error) { return destAmong(rank, w.Size()) }

func target(rank, disp, count int, t *datatype.Type) rma.Target {
	return rma.Target{Rank: rank, Disp: disp, Count: count, Type: t}
}

func mpiPut(origin datatype.Buffer, rank, disp, count int, t *datatype.Type, w *rma.Window) error {
	return w.Put(origin, target(rank, disp, count, t))
}

func mpiRput(origin datatype.Buffer, rank, disp, count int, t *datatype.Type, w *rma.Window) (*request.Request, error) {
	return w.Rput(origin, target(rank, disp, count, t))
}

func mpiGet(origin datatype.Buffer, rank, disp, count int, t *datatype.Type, w *rma.Window) error {
	return w.Get(origin, target(rank, disp, count, t))
}

func mpiRget(origin datatype.Buffer, rank, disp, count int, t *datatype.Type, w *rma.Window) (*request.Request, error) {
	return w.Rget(origin, target(rank, disp, count, t))
}

func mpiAccumulate(origin datatype.Buffer, rank, disp, count int, t *datatype.Type, o *op.Op, w *rma.Window) error {
	return w.Accumulate(origin, target(rank, disp, count, t), o)
}

func mpiRaccumulate(origin datatype.Buffer, rank, disp, count int, t *datatype.Type, o *op.Op, w *rma.Window,
) (*request.Request, error) {
	return w.Raccumulate(origin, target(rank, disp, count, t), o)
}

func mpiGetAccumulate(origin lazyBuffer, result datatype.Buffer, rank, disp, count int, t *datatype.Type, o *op.Op,
	w *rma.Window,
) error {
	operands, err := operandsFor(o, origin)
	if err != nil {
		return err
	}
	return w.GetAccumulate(operands, result, target(rank, disp, count, t), o)
}

func mpiRgetAccumulate(origin lazyBuffer, result datatype.Buffer, rank, disp, count int, t *datatype.Type, o *op.Op,
	w *rma.Window,
) (*request.Request, error) {
	operands, err := operandsFor(o, origin)
	if err != nil {
		return nil, err
	}
	return w.RgetAccumulate(operands, result, target(rank, disp, count, t), o)
}

// operandsFor checks the origin's buffer, unless the operation ignores it.
func operandsFor(o *op.Op, origin lazyBuffer) (datatype.Buffer, error) {
	if o == op.NoOp {
		return datatype.Buffer{}, nil
	}
	return origin.check()
}

func mpiFetchAndOp(origin, result mem.Addr, t *datatype.Type, rank, disp int, o *op.Op, w *rma.Window) error {
	if rank != p2p.ProcNull && (!plausible(word(result)) || !plausible(word(origin)) && o != op.NoOp) {
		if result == 0 && o != op.NoOp && plausible(word(origin)) && tolerance.FetchWithoutResult.Tolerated() {
			return w.Accumulate(datatype.Buffer{Addr: origin, Count: 1, Type: t}, target(rank, disp, 1, t), o)
		}
		return nullArg("origin_addr or result_addr")
	}
	return w.FetchAndOp(origin, result, target(rank, disp, 1, t), o)
}

func mpiCompareAndSwap(origin, compare, result mem.Addr, t *datatype.Type, rank, disp int, w *rma.Window) error {
	if rank != p2p.ProcNull && !plausible(word(min(origin, compare, result))) {
		return nullArg("origin_addr, compare_addr or result_addr")
	}
	return w.CompareAndSwap(origin, compare, result, target(rank, disp, 1, t))
}
