package rma

import (
	"cmp"

	"gompi/core/coll"
	"gompi/core/comm"
	"gompi/core/errs"
	"gompi/core/info"
	"gompi/core/op"
	"gompi/core/tolerance"
	"gompi/internal/mem"
	"gompi/shmem"
)

// Create makes a window over memory of the program's.
func (s *Service) Create(c *comm.Comm, base mem.Addr, size, unit int, hints *info.Info) (*Window, error) {
	if base == 0 && size > 0 {
		if !tolerance.NullWindow.Tolerated() {
			return nil, errs.New(errs.Base, "the window's address is null, but its size is %d", size)
		}
		size = 0
	}
	return s.make(c, Created, size, unit, hints, func(*Window) (mem.Addr, error) { return base, nil })
}

// Allocate makes a window over new memory.
func (s *Service) Allocate(c *comm.Comm, size, unit int, hints *info.Info) (*Window, error) {
	return s.make(c, Allocated, size, unit, hints, func(w *Window) (mem.Addr, error) { return w.allocate(size, hints) })
}

// AllocateShared makes a window over new memory that all its ranks can load from and store to.
func (s *Service) AllocateShared(c *comm.Comm, size, unit int, hints *info.Info) (*Window, error) {
	if unit == 0 && size == 0 && tolerance.ZeroUnit.Tolerated() {
		unit = 1
	}
	return s.make(c, AllocatedShared, size, unit, hints, func(w *Window) (mem.Addr, error) {
		return w.allocateShared(size, hints)
	})
}

// CreateDynamic makes a window to which memory is attached later.
func (s *Service) CreateDynamic(c *comm.Comm, hints *info.Info) (*Window, error) {
	return s.make(c, Dynamic, 0, 1, hints, func(*Window) (mem.Addr, error) { return 0, nil })
}

// A card is what a rank tells all others of its part of a new window.
type card struct {
	base            mem.Addr
	size, unit      int
	memory, control shmem.Location
	counting        bool
	adaptive        bool
}

// make costs an allgather and an allreduce. A rank that fails goes through both, so all ranks fail.
func (s *Service) make(c *comm.Comm, flavor Flavor, size, unit int, hints *info.Info,
	provide func(*Window) (mem.Addr, error),
) (*Window, error) {
	for lends := true; ; lends = false {
		w, err := s.newWindow(c, flavor, size, unit)
		if err != nil {
			return nil, err
		}
		w.takeHints(hints)
		w.lends = w.lends && lends
		worst, err := w.agree(w.setUp(size, unit, provide))
		if err == nil {
			return w, nil
		}
		w.quiesce()
		w.discard()
		// The program's own memory need not be mapped, if some rank has no room to.
		if worst != errs.NoMem || flavor != Created || !lends {
			return nil, err
		}
	}
}

func (w *Window) setUp(size, unit int, provide func(*Window) (mem.Addr, error)) (err error) {
	completion := w.service.p2p.Settings.RMACompletion
	mine := card{size: size, unit: unit, counting: completion == "count", adaptive: completion == "auto"}
	if mine.base, err = provide(w); err == nil {
		w.location = w.lend(mine.base, size)
		w.self.base, w.self.size, mine.memory = mine.base, size, w.location
		mine.control, err = w.makeControl()
	}
	cards := make([]card, len(w.members))
	if failed := coll.AllgatherValues(w.team, []card{mine}, cards); err != nil || failed != nil {
		return cmp.Or(err, failed)
	}
	return w.connect(cards)
}

func (s *Service) newWindow(c *comm.Comm, flavor Flavor, size, unit int) (*Window, error) {
	if err := c.NeedIntra(); err != nil {
		return nil, err
	}
	if err := checkSize(size); err != nil {
		return nil, err
	}
	if unit <= 0 {
		return nil, errs.New(errs.Disp, "the displacement unit is %d; it must be positive", unit)
	}
	private, err := c.Private()
	if err != nil {
		return nil, err
	}
	if s.scratch == nil {
		s.scratch = mem.At[scratch](s.reserve(mem.SizeOf[scratch]()))
	}
	w := &Window{service: s, flavor: flavor, comm: private, channel: private.Channel, team: private.Team, local: true}
	w.members = make([]member, c.Size())
	w.self, s.windows[w] = &w.members[c.Rank], true
	for rank := range w.members {
		w.members[rank].rank = rank
		w.local = w.local && w.isLocal(rank)
		w.lends = w.lends || rank != c.Rank && w.isLocal(rank)
	}
	return w, nil
}

func (w *Window) isLocal(rank int) bool {
	messages := w.service.p2p
	return messages.HostOf(w.Group().Proc(rank)) == messages.Self().Host
}

// allocate returns memory that is freed with the window.
func (w *Window) allocate(size int, hints *info.Info) (mem.Addr, error) {
	addr, err := w.service.heap.alloc(size, hints)
	if err != nil {
		return 0, err
	}
	w.allocations = append(w.allocations, addr)
	if size <= smallLimit { // programs have come to expect the zeros of fresh pages
		clear(mem.Bytes(addr, size))
	}
	return addr, nil
}

func (w *Window) makeControl() (shmem.Location, error) {
	addr, err := w.allocate(controlSize(len(w.members)), nil)
	return w.service.p2p.Space.Locate(addr, controlSize(len(w.members))), err
}

// reach maps a location, if there is one, for as long as the window lasts.
func (w *Window) reach(l shmem.Location, size int) (mem.Addr, error) {
	if l == 0 {
		return 0, nil
	}
	addr, errno := w.service.p2p.Space.Hold(l, size)
	if errno != 0 {
		return 0, errs.New(errs.NoMem, "cannot map %d bytes of another rank's memory: %v", size, errno)
	}
	w.held = append(w.held, addr)
	return addr, nil
}

// connect learns what the cards say, maps what it can, and starts serving.
func (w *Window) connect(cards []card) error {
	w.allDirect = w.local && w.flavor != Dynamic
	for rank, c := range cards {
		m := &w.members[rank]
		m.base, m.size, m.unit = c.base, c.size, c.unit
		w.allDirect = w.allDirect && (c.size == 0 || c.memory != 0 || len(cards) == 1)
		if !w.isLocal(rank) {
			continue
		}
		words, err := w.reach(c.control, controlSize(len(w.members)))
		if err != nil {
			return err
		}
		if m.control, m.mapped = mem.At[control](words), c.base; m != w.self {
			if m.mapped, err = w.reach(c.memory, c.size); err != nil {
				return err
			}
		}
		if m.mapped != 0 {
			m.mappedUnits = uint(m.size / m.unit)
		}
	}
	if first := cards[0]; w.flavor != Dynamic { // whose refusals only a flush brings back in time
		w.adaptive, w.counting = first.adaptive, [2]bool{first.counting, first.counting}
	}
	if !w.allDirect {
		w.attentive = true
		w.listen()
	}
	return w.reviewHelper(w.needsHelper())
}

// agree returns an error on all ranks if any has one, and the greatest of their classes.
func (w *Window) agree(err error) (errs.Class, error) {
	class := [1]int{int(errs.ClassOf(err))}
	err = cmp.Or(err, w.team.AllreduceInts(class[:], op.Max))
	worst := errs.Class(class[0])
	if err == nil && worst != errs.Success {
		err = errs.New(worst, "another rank could not make its part of the window")
	}
	return worst, err
}
