package coll

import (
	"gompi/core/datatype"
	"gompi/core/op"
	"gompi/core/sched"
	"gompi/internal/mem"
)

// A vector is the arguments of a reduction.
type vector struct {
	sched.Reducer
	send, recv datatype.Buffer // the same, in place
	size       int             // of send, in bytes
}

// bind fills v for a rank that both gives and gets a vector.
func (t *Team) bind(v *vector, send mem.Addr, recv datatype.Buffer, o *op.Op) error {
	if send == recv.Addr || send == InPlace || recv.Addr == InPlace { // nothing else can be wrong with buffers of one shape
		if err := t.checkPair(datatype.Buffer{Addr: send, Count: recv.Count, Type: recv.Type}, recv); err != nil {
			return err
		}
	}
	return t.bindUnchecked(v, send, recv, o)
}

func (t *Team) bindUnchecked(v *vector, send mem.Addr, recv datatype.Buffer, o *op.Op) error {
	v.send, v.recv, v.size = recv, recv, recv.Size()
	if send != InPlace {
		v.send.Addr = send
	}
	if !t.bound(o, recv.Type) {
		bound, err := o.Bind(recv.Type)
		if err != nil {
			return err
		}
		recv.Type.Pin() // here and in a kept plan, its address stands for it
		t.reducer = sched.Reducer{Reducer: bound, Arena: &t.engine.messages.Arena}
	}
	v.Reducer = t.reducer
	return nil
}

// bound reports whether the team's last reduction was of this operation and datatype.
func (t *Team) bound(o *op.Op, of *datatype.Type) bool {
	return t.reducer.Op == o && t.reducer.Type == of
}

// planReduction starts the plan of a reduction.
func (t *Team) planReduction(v *vector) plan {
	p := t.plan()
	p.Reducer, p.Exact = v.Reducer, true
	return p
}

// A slicing cuts size bytes into slices of one width. The last ones are short or empty.
type slicing struct{ size, width int }

// slicingOf cuts size bytes of items into n slices, or into more if those would be wider than limit.
// Slices start on cache lines of their own where items allow.
func slicingOf(size, itemSize, n, limit int) slicing {
	unit := itemSize
	if mem.CacheLine%itemSize == 0 && limit >= mem.CacheLine {
		unit = mem.CacheLine
	}
	units := min((size+n*unit-1)/(n*unit), limit/unit)
	return slicing{size, max(units, 1) * unit}
}

// bounds returns the offset and the size of slice i.
func (s slicing) bounds(i int) (offset, size int) {
	offset = min(i*s.width, s.size)
	return offset, min(s.width, s.size-offset)
}

// of returns slice i of the data.
func (s slicing) of(data mem.Addr, i int) datatype.Buffer {
	offset, size := s.bounds(i)
	return datatype.Bytes(data.Add(offset), size)
}
