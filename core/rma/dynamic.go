package rma

import (
	"gompi/core/datatype"
	"gompi/core/errs"
	"gompi/core/tolerance"
	"gompi/internal/door"
	"gompi/internal/mem"
)

// maxKnownRegions bounds what an origin remembers of one target, which may attach and detach for ever.
const maxKnownRegions = 1 << 16

// Attach adds memory to a dynamic window.
func (w *Window) Attach(base mem.Addr, size int) error {
	if err := w.checkDynamic(); err != nil {
		return err
	}
	if err := checkSize(size); err != nil {
		return err
	}
	if within := w.self.regions.find(base); size == 0 || within != nil && size <= int(within.end()-base) && tolerance.AttachedTwice.Tolerated() {
		if w.emptyRegions == nil {
			w.emptyRegions = map[mem.Addr]int{}
		}
		w.emptyRegions[base]++
		return nil
	}
	r := region{start: base, size: size}
	if base == 0 || r.end() < base {
		return errs.New(errs.Base, "there cannot be %d bytes at address %#x", size, uintptr(base))
	}
	if other := w.self.regions.overlap(base, size); other != nil {
		return errs.New(errs.RMAAttach, "%d bytes at %#x overlap the %d that are attached at %#x",
			size, uintptr(base), other.size, uintptr(other.start))
	}
	r.location = w.lend(base, size)
	w.self.regions.add(knownRegion{region: r, mapped: base})
	return nil
}

// Detach undoes Attach.
func (w *Window) Detach(base mem.Addr) error {
	if err := w.checkDynamic(); err != nil {
		return err
	}
	if w.emptyRegions[base] > 0 {
		if w.emptyRegions[base]--; w.emptyRegions[base] == 0 {
			delete(w.emptyRegions, base)
		}
		return nil
	}
	if r := w.self.regions.find(base); r == nil || r.start != base {
		if tolerance.AttachedTwice.Tolerated() {
			return nil
		}
		return errs.New(errs.RMARange, "no memory is attached at address %#x", uintptr(base))
	}
	w.forget(w.self, base, base+1)
	w.self.control.detaches.Add(1)
	return nil
}

func (w *Window) checkDynamic() error {
	if w.flavor != Dynamic {
		return errs.New(errs.RMAFlavor, "the window was not made by MPI_Win_create_dynamic")
	}
	return nil
}

// resolveAttached is the range check of a dynamic window, whose displacements are addresses.
func (w *Window) resolveAttached(m *member, t Target) (mem.Addr, route, error) {
	addr := mem.Addr(t.Disp)
	low, length := t.Type.Span(t.Count)
	start := addr.Add(low)
	if !m.quiet() && w.regionAt(m, start).isMapped() {
		w.flush(m) // an accumulate that spans regions went in packets, and must not be overtaken
	}
	if r := w.regionAt(m, start); r != nil && length <= int(r.end()-start) {
		if r.mapped != 0 {
			return addr + r.mapped - r.start, direct, nil
		}
		return addr, remote, nil
	}
	if !w.allAttached(m, t.at(addr)) {
		return 0, nowhere, errs.New(errs.RMARange, "the data in the %d bytes at address %#x are not all attached at rank %d",
			length, uintptr(start), m.rank)
	}
	if m == w.self {
		return addr, direct, nil
	}
	return addr, remote, nil
}

func (r *knownRegion) isMapped() bool { return r != nil && r.mapped != 0 }

// allAttached checks data that lie in several regions.
func (w *Window) allAttached(m *member, b datatype.Buffer) bool {
	var c datatype.Cursor
	c.Reset(b)
	for rest := b.Size(); rest > 0; {
		addr, size := c.Next(rest)
		for rest -= size; size > 0; {
			r := w.regionAt(m, addr)
			if r == nil {
				return false
			}
			addr, size = r.end(), size-int(r.end()-addr)
		}
	}
	return true
}

// regionAt returns the member's region that holds addr, or nil. It asks the member about one that
// it does not know. The result is good until the next wait.
func (w *Window) regionAt(m *member, addr mem.Addr) *knownRegion {
	if m == w.self {
		return m.regions.find(addr)
	}
	detaches := m.detaches
	if m.control != nil {
		detaches = m.control.detaches.Load()
	}
	if r := m.regions.find(addr); r != nil && detaches == m.detaches {
		return r
	}
	r := w.askRegion(m, addr)
	if r.size == 0 {
		return nil
	}
	door.Ordinary(func() { w.remember(m, r, detaches) })
	return m.regions.find(addr)
}

// askRegion returns a region of size 0 if the member has none at addr.
func (w *Window) askRegion(m *member, addr mem.Addr) region {
	s, size := w.service, mem.SizeOf[region]()
	f, reply := s.newFetch(), s.reserve(size)
	f.result.Reset(datatype.Bytes(reply, size))
	p := s.newPacket(header{kind: describeRegion})
	p.addRun(run{Addr: addr})
	w.ask(m, p, 0, f)
	f.advance()
	var r region
	if f.Finish() == nil {
		r = *mem.At[region](reply)
	}
	s.p2p.Arena.Free(reply, size)
	return r
}

func (w *Window) onDescribeRegion(from *member, question *packet) {
	size := mem.SizeOf[region]()
	reply := w.service.newPacket(header{kind: answer, token: question.header().token, size: uint32(size)})
	*mem.At[region](reply.data()) = region{}
	if r := w.self.regions.find(question.runs()[0].Addr); r != nil {
		*mem.At[region](reply.data()) = r.region
	}
	w.send(from.rank, reply, size)
}

// remember keeps a region that the member described after so many detaches.
func (w *Window) remember(m *member, r region, detaches uint32) {
	if detaches != m.detaches || m.regions.count >= maxKnownRegions {
		w.forgetAll(m)
		m.detaches = detaches
	}
	known := knownRegion{region: r}
	if m.control != nil && r.location != 0 {
		known.mapped, _ = w.service.p2p.Space.Hold(r.location, r.size) // if not, packets reach it
	}
	w.forget(m, r.start, r.end())
	m.regions.add(known)
}

// forget drops the member's regions that have any byte between start and end.
func (w *Window) forget(m *member, start, end mem.Addr) {
	for r := range m.regions.within(start, end) {
		if m == w.self {
			w.service.p2p.Space.Reclaim(r.start, r.location)
		} else if r.mapped != 0 {
			w.service.p2p.Space.Release(r.mapped)
		}
		m.regions.remove(r.start)
	}
}

func (w *Window) forgetAll(m *member) { w.forget(m, 0, ^mem.Addr(0)) }

func (w *Window) onRefusal(m *member) error {
	door.Ordinary(func() { w.forgetAll(m) })
	err := errs.New(errs.RMARange, "an earlier operation was on memory that rank %d had detached", m.rank)
	w.fail(err)
	return err
}
