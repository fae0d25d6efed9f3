package rma

import (
	"gompi/core/datatype"
	"gompi/core/errs"
	"gompi/core/op"
	"gompi/core/p2p"
	"gompi/core/tolerance"
	"gompi/internal/mem"
)

// Accumulate combines the origin's data into the target's. The origin's buffer is free again on
// return.
func (w *Window) Accumulate(origin datatype.Buffer, t Target, o *op.Op) error {
	if o == op.NoOp {
		return errs.New(errs.Op, "MPI_NO_OP is only for MPI_Get_accumulate and MPI_Fetch_and_op")
	}
	if width := t.Type.Size(); t.Count == 1 && t.mirrors(origin) && isCounter(t.Type) && isSimple(o) {
		if addr := w.resolveFast(t.Rank, t.Disp, width); addr != 0 && aligned(addr, width) {
			simpleAtomic(o, addr, width, origin.Addr)
			return nil
		}
	}
	if t.mirrors(origin) && w.accumulateArray(origin.Addr, 0, t, o) {
		return nil
	}
	return w.accumulate(&origin, nil, t, o, nil)
}

// accumulateArray is accumulate for the commonest case: a short array of a predefined type on every
// side, and mapped memory. For anything else, errors included, it does nothing and reports false.
func (w *Window) accumulateArray(operands, results mem.Addr, t Target, o *op.Op) bool {
	size := t.size()
	if size == 0 || size > pieceSize || !o.Predefined() {
		return false
	}
	r, err := o.BindAccumulate(t.Type)
	if err != nil || r.Kernel == nil {
		return false
	}
	addr := w.resolveFast(t.Rank, t.Disp, size)
	if addr == 0 {
		return false
	}
	m := &w.members[t.Rank]
	if isWord(t.Type) && aligned(addr, r.Width) && m.lock != Exclusive {
		w.service.updateWords(&r, addr, size, operands, results)
		return true
	}
	if !w.beginUpdate(m.control) {
		return false
	}
	if results != 0 {
		mem.Copy(results, addr, size)
	}
	r.Kernel.Apply(addr, addr, operands, t.Count)
	m.control.endUpdate()
	return true
}

// GetAccumulate is Accumulate that also fetches the target's old data. MPI_NO_OP ignores origin.
func (w *Window) GetAccumulate(origin, result datatype.Buffer, t Target, o *op.Op) error {
	if t.mirrors(result) && t.mirrors(origin) && w.accumulateArray(origin.Addr, result.Addr, t, o) {
		w.tick()
		return nil
	}
	return w.fetchAndAccumulate(&origin, &result, t, o, nil)
}

// fetchAndAccumulate fetches all of the target's buffer, though the origin's data may fill only its
// start. It then reads the whole first, and the accumulate's results replace the start of that.
func (w *Window) fetchAndAccumulate(origin, result *datatype.Buffer, t Target, o *op.Op, f *fetch) error {
	w.tick()
	if o != op.NoOp && origin.Size() < t.size() {
		if _, _, err := bind(origin, result, t, o); err != nil {
			return err
		}
		if origin.Size() == 0 {
			o = op.NoOp
		} else if err := w.accumulate(nil, result, t, op.NoOp, nil); err != nil {
			return err
		}
	}
	return w.accumulate(origin, result, t, o, f)
}

// FetchAndOp is GetAccumulate of one element of a predefined type.
func (w *Window) FetchAndOp(origin, result mem.Addr, t Target, o *op.Op) error {
	if width := t.Type.Size(); isCounter(t.Type) && isSimple(o) {
		if addr := w.resolveFast(t.Rank, t.Disp, width); addr != 0 && aligned(addr, width) {
			storeWord(result, width, simpleAtomic(o, addr, width, origin))
			w.tick()
			return nil
		}
	}
	if _, err := oneElement(t.Type); err != nil {
		return err
	}
	return w.GetAccumulate(t.at(origin), t.at(result), t, o)
}

// isCounter reports whether t is a predefined word on which every simple operation is defined.
func isCounter(t *datatype.Type) bool {
	g := t.Group()
	return g >= datatype.GroupCInteger && g <= datatype.GroupMultiLanguage && (t.Size() == 8 || t.Size() == 4)
}

// oneElement returns the predefined type that t is, or is another name for.
func oneElement(t *datatype.Type) (*datatype.Type, error) {
	if basic := t.Basic(); basic != nil && basic.Size() == t.Size() && t.TrueLB() == 0 {
		return basic, nil
	}
	return nil, errs.New(errs.Type, "the datatype must be predefined, and %s is not", t.Label())
}

// CompareAndSwap replaces the target's one element by the origin's if it equals compare, and
// fetches the old one.
func (w *Window) CompareAndSwap(origin, compare, result mem.Addr, t Target) error {
	basic, err := oneElement(t.Type)
	if err != nil {
		return err
	}
	if g := basic.Group(); basic.Format() > datatype.FormatUint64 || g == datatype.GroupPair || g == datatype.GroupNone {
		if g != datatype.GroupFloat || basic.Size() > 8 || !tolerance.SwapOfFloats.Tolerated() {
			return errs.New(errs.Type, "%s is not an integer, logical or byte type", basic.Label())
		}
	}
	w.tick()
	m, addr, by, err := w.resolve(t)
	switch by {
	case direct:
		w.compareAndSwap(m.control, basic, addr, origin, compare, result)
	case remote:
		w.sendCompareAndSwap(m, basic, addr, origin, compare, result)
	}
	return err
}

func (w *Window) accumulate(origin, result *datatype.Buffer, t Target, o *op.Op, f *fetch) error {
	if o == op.NoOp {
		origin = nil
	}
	r, size, err := bind(origin, result, t, o)
	if err != nil {
		return err
	}
	m, addr, by, err := w.resolve(t)
	switch {
	case by == nowhere || size == 0:
	case by == direct:
		w.updateDirect(m, &r, t.at(addr), size, origin, result)
	case result == nil:
		w.stream(m, headerFor(accumulate, &r), t.at(addr), size, origin, nil)
	default:
		f = w.service.aim(f, *result)
		w.stream(m, headerFor(getAccumulate, &r), t.at(addr), size, origin, f)
		f.advance()
	}
	return err
}

// bind checks that the sides of an accumulate match. It returns the operation on their basic type,
// and how much data there is.
func bind(origin, result *datatype.Buffer, t Target, o *op.Op) (r op.Reducer, size int, err error) {
	basic := t.Type.Basic()
	if t.Rank == p2p.ProcNull || t.Count <= 0 || t.Count > t.Type.MaxCount() {
		if !o.Predefined() {
			_, err = o.BindAccumulate(t.Type)
		} else if t.Rank != p2p.ProcNull && t.Count == 0 && origin != nil && origin.Size() > 0 {
			err = truncated(origin.Size(), "target", 0)
		}
		return r, 0, err
	}
	if size = t.size(); origin != nil {
		if origin.Size() > size {
			return r, 0, truncated(origin.Size(), "target", size)
		}
		size = origin.Size()
	}
	switch {
	case size == 0:
		return r, 0, nil
	case basic == nil:
		return r, 0, errs.New(errs.Type, "an accumulate needs data of one predefined type, but %s mixes several", t.Type.Label())
	case origin != nil && origin.Type.Basic() != basic && !standsFor(origin, basic, o):
		return r, 0, mismatched("origin", origin.Type, basic)
	case result != nil && result.Size() < size:
		return r, 0, truncated(size, "result", result.Size())
	case result != nil && result.Type.Basic() != basic:
		return r, 0, mismatched("result", result.Type, basic)
	}
	r, err = o.BindAccumulate(basic)
	return r, size, err
}

// standsFor reports whether to take the origin's data as those of another predefined type.
func standsFor(origin *datatype.Buffer, basic *datatype.Type, o *op.Op) bool {
	given := origin.Type.Basic()
	alike := given != nil && given.Size() == basic.Size() && given.Format() == basic.Format() && given.Group() != datatype.GroupPair
	return (alike || o == op.Replace && origin.Size()%basic.Size() == 0) && tolerance.AccumulateOtherType.Tolerated()
}

func mismatched(side string, t, basic *datatype.Type) error {
	return errs.New(errs.Type, "the target's data are %s, but the %s's, %s, are not", basic.Label(), side, t.Label())
}

// updateDirect accumulates into mapped memory a piece at a time, staging the sides that have gaps.
func (w *Window) updateDirect(m *member, r *op.Reducer, target datatype.Buffer, size int, origin, result *datatype.Buffer) {
	var to, from, back datatype.Cursor
	to.Reset(target)
	operands, packing := stage(origin, &from, w.service.scratch.operandsAt())
	results, unpacking := stage(result, &back, w.service.scratch.resultsAt())
	for size > 0 {
		n := size
		if n > pieceSize {
			n = pieceSize - pieceSize%r.Width
		}
		if packing {
			from.Pack(operands, n)
		}
		if m.lock == Exclusive { // no other process may do atomics there
			w.updateLocked(m.control, r, &to, n, operands, results)
		} else {
			w.update(m.control, r, &to, n, operands, results)
		}
		if unpacking {
			back.Unpack(results, n)
		} else {
			results = past(results, n)
		}
		if size -= n; !packing {
			operands = operands.Add(n)
		}
	}
}

// stage returns where the packed data of b are: in place, or else in scratch by way of the cursor.
func stage(b *datatype.Buffer, c *datatype.Cursor, scratch mem.Addr) (packed mem.Addr, staged bool) {
	if b == nil {
		return 0, false
	}
	if addr, ok := b.Contiguous(); ok {
		return addr, false
	}
	c.Reset(*b)
	return scratch, true
}
