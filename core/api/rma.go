package api

import (
	"gompi/core/datatype"
	"gompi/core/op"
	"gompi/core/request"
	"gompi/core/rma"
	"gompi/core/tolerance"
	"gompi/internal/mem"
)

func target(rank, disp, count int, t *datatype.Type) rma.Target {
	return rma.Target{Rank: rank, Disp: disp, Count: count, Type: t}
}

func Put(origin datatype.Buffer, rank, disp, count int, t *datatype.Type, w *rma.Window) error {
	return w.Put(origin, target(rank, disp, count, t))
}

func Rput(origin datatype.Buffer, rank, disp, count int, t *datatype.Type, w *rma.Window) (*request.Request, error) {
	return w.Rput(origin, target(rank, disp, count, t))
}

func Get(origin datatype.Buffer, rank, disp, count int, t *datatype.Type, w *rma.Window) error {
	return w.Get(origin, target(rank, disp, count, t))
}

func Rget(origin datatype.Buffer, rank, disp, count int, t *datatype.Type, w *rma.Window) (*request.Request, error) {
	return w.Rget(origin, target(rank, disp, count, t))
}

func Accumulate(origin datatype.Buffer, rank, disp, count int, t *datatype.Type, o *op.Op, w *rma.Window) error {
	return w.Accumulate(origin, target(rank, disp, count, t), o)
}

func Raccumulate(origin datatype.Buffer, rank, disp, count int, t *datatype.Type, o *op.Op, w *rma.Window,
) (*request.Request, error) {
	return w.Raccumulate(origin, target(rank, disp, count, t), o)
}

func GetAccumulate(origin Buffer, result datatype.Buffer, rank, disp, count int, t *datatype.Type, o *op.Op,
	w *rma.Window,
) error {
	operands, err := operandsFor(o, origin)
	if err != nil {
		return err
	}
	return w.GetAccumulate(operands, result, target(rank, disp, count, t), o)
}

func RgetAccumulate(origin Buffer, result datatype.Buffer, rank, disp, count int, t *datatype.Type, o *op.Op,
	w *rma.Window,
) (*request.Request, error) {
	operands, err := operandsFor(o, origin)
	if err != nil {
		return nil, err
	}
	return w.RgetAccumulate(operands, result, target(rank, disp, count, t), o)
}

// operandsFor checks the origin's buffer, unless the operation ignores it.
func operandsFor(o *op.Op, origin Buffer) (datatype.Buffer, error) {
	if o == op.NoOp {
		return datatype.Buffer{}, nil
	}
	return origin.Check()
}

func FetchAndOp(origin, result mem.Addr, t *datatype.Type, rank, disp int, o *op.Op, w *rma.Window) error {
	if rank != request.ProcNull && (!Plausible(result) || !Plausible(origin) && o != op.NoOp) {
		if result == 0 && o != op.NoOp && Plausible(origin) && tolerance.FetchWithoutResult.Tolerated() {
			return w.Accumulate(datatype.Buffer{Addr: origin, Count: 1, Type: t}, target(rank, disp, 1, t), o)
		}
		return NullPointer("origin_addr or result_addr")
	}
	return w.FetchAndOp(origin, result, target(rank, disp, 1, t), o)
}

func CompareAndSwap(origin, compare, result mem.Addr, t *datatype.Type, rank, disp int, w *rma.Window) error {
	if rank != request.ProcNull && !Plausible(min(origin, compare, result)) {
		return NullPointer("origin_addr, compare_addr or result_addr")
	}
	return w.CompareAndSwap(origin, compare, result, target(rank, disp, 1, t))
}

func (p *Process) WinFree(w *rma.Window) error {
	if err := w.CheckIdle(); err != nil {
		return err
	}
	if err := p.Attributes.Clear(w); err != nil {
		return err
	}
	return w.Free()
}
