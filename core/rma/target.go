package rma

import (
	"math/bits"

	"gompi/core/datatype"
	"gompi/core/errs"
	"gompi/core/p2p"
	"gompi/internal/mem"
)

// A Target is the remote side of an operation: Count items of Type, Disp units into Rank's memory.
type Target struct {
	Rank, Disp, Count int
	Type              *datatype.Type
}

func (t Target) size() int { return t.Count * t.Type.Size() }

func (t Target) at(addr mem.Addr) datatype.Buffer {
	return datatype.Buffer{Addr: addr, Count: t.Count, Type: t.Type}
}

// A route says how a target is reached.
type route uint8

const (
	nowhere route = iota // the null process, no data, or an error
	direct               // at an address of this process
	remote               // at an address of the target's
)

// resolveFast is resolve for the commonest case: size bytes, all in a row, of mapped memory that the
// epoch is open to. For anything else, errors included, it returns 0.
func (w *Window) resolveFast(rank, disp, size int) mem.Addr {
	if uint(rank) < uint(len(w.members)) {
		m := &w.members[rank]
		if uint(disp) < m.mappedUnits && size <= m.size-disp*m.unit && (w.allOpen || m.access == open) {
			w.issued = true
			return m.mapped + mem.Addr(disp*m.unit)
		}
	}
	return 0
}

// mirrors reports whether both sides are the same array of a predefined type without padding.
func (t Target) mirrors(b datatype.Buffer) bool {
	return t.Type == b.Type && t.Count == b.Count && t.Type.Basic() == t.Type && t.Type.Dense()
}

// resolve checks that an epoch allows the access and that the window holds it. It may wait for the
// target's lock or post.
func (w *Window) resolve(t Target) (*member, mem.Addr, route, error) {
	if uint(t.Rank) >= uint(len(w.members)) {
		return nil, 0, nowhere, w.checkNull(t.Rank)
	}
	m := &w.members[t.Rank]
	if err := w.channel.Guard.Check(t.Rank); err != nil {
		return nil, 0, nowhere, err
	}
	if !w.allOpen && m.access != open {
		if err := w.admit(m); err != nil {
			return nil, 0, nowhere, err
		}
	}
	if uint(t.Count) > uint(t.Type.MaxCount()) {
		return nil, 0, nowhere, errs.New(errs.Count, "the target's count is %d; it must be from 0 to %d", t.Count, t.Type.MaxCount())
	}
	low, length := t.Type.Span(t.Count)
	carry, offset := bits.Mul64(uint64(t.Disp), uint64(m.unit))
	start := int(offset) + low
	if carry != 0 || int(offset)|start < 0 || length > m.size-start || length == 0 {
		return w.resolveSlow(m, t)
	}
	w.issued = true
	if m.mapped != 0 {
		return m, m.mapped.Add(int(offset)), direct, nil
	}
	return m, m.base.Add(int(offset)), remote, nil
}

func (w *Window) resolveSlow(m *member, t Target) (*member, mem.Addr, route, error) {
	low, length := t.Type.Span(t.Count)
	switch {
	case length == 0:
		return nil, 0, nowhere, nil
	case w.flavor == Dynamic:
		addr, by, err := w.resolveAttached(m, t)
		if failure := w.channel.Guard.Err(); failure != nil { // while it asked for the region
			return nil, 0, nowhere, failure
		}
		w.issued = w.issued || err == nil
		return m, addr, by, err
	case t.Disp < 0:
		return nil, 0, nowhere, errs.New(errs.Disp, "the target's displacement is %d; it must not be negative", t.Disp)
	}
	return nil, 0, nowhere, errs.New(errs.RMARange,
		"%d bytes, starting %d from displacement %d in units of %d, are outside the %d bytes of rank %d's window",
		length, low, t.Disp, m.unit, m.size, t.Rank)
}

// checkNull judges a rank that is not a member's.
func (w *Window) checkNull(rank int) error {
	if rank == p2p.ProcNull {
		return nil
	}
	return errs.New(errs.Rank, "the rank is %d, but the window has %d ranks", rank, len(w.members))
}

func truncated(size int, side string, room int) error {
	return errs.New(errs.Truncate, "%d bytes do not fit the %d of the %s's buffer", size, room, side)
}
