package shmem

import (
	"math/bits"
	"time"

	"golang.org/x/sys/unix"

	"gompi/internal/door"
	"gompi/internal/mem"
	"gompi/shmem/procmem"
	"gompi/shmem/topology"
)

// To adopt pages of the program's is to copy them into the segment's file and map them over the old
// ones. The page at an address then lies at the member's base plus that address, far beyond the heap.

const (
	// baseShift spaces the members' bases, above any address that is adopted.
	baseShift = 48

	// Pages are adopted when usesToAdopt times their bytes have been asked for. Looking at the process
	// first costs as much as moving fixedCost bytes.
	usesToAdopt = 8
	fixedCost   = 64 << 10

	// Adoption may take firstBudget, and 1/timeShare of the time since.
	firstBudget = 100 * time.Millisecond
	timeShare   = 8

	// After an attempt in vain, a buffer is left alone for the time that this took, doubled for each
	// such attempt up to a limit. Memory that was refused is unlikely to change; memory that was freed
	// may be kept for longer next time.
	maxDoublingsFreed, maxDoublingsRefused = 7, 12

	maxRanges  = 1024 // each splits a mapping in three
	maxDemands = 16384
)

// A mover moves pages between private memory and the segment's file, and keeps the table.
type mover interface {
	// move adopts those pages of s that are not yet, if that is safe. With alone, others may own bytes
	// in them, so it is not safe if the program has other threads.
	move(s span, alone bool) bool
	// giveBack makes all adopted memory private, if that is safe.
	giveBack()
}

// A demand is what has been asked of the buffers of about one size at about one address.
type demand struct {
	bytes     int // since the last attempt
	notBefore time.Duration
	releases  uint32 // of the table, at the last attempt
	doublings uint8
	refused   bool
}

// An adoption decides which of a member's pages to adopt.
type adoption struct {
	table *table // nil if there is no adoption
	mover mover
	base  Location
	// Exposed, if set, reports whether another process may be writing some of the pages by a kernel copy.
	Exposed func(pages procmem.Span) bool

	demands     door.Map[uint64, demand]
	demandCount int
	began       time.Duration
	spent       time.Duration

	loans   int // the buffers that others may be using
	stopped bool
	// awaited counts, by page, the loans whose writers may use its shadow. To adopt such a page would
	// overwrite what they wrote.
	awaited door.Map[mem.Addr, int]
}

// A when says how soon pages are adopted.
type when uint8

const (
	onceUsed      when = iota // after usesToAdopt
	atOnce                    // they belong to the caller
	atOnceIfAlone             // others may write them
)

// have reports whether whole pages are adopted, and adopts them if it is time to.
func (a *adoption) have(pages span, w when) bool {
	if a.table == nil || a.stopped || pages.Start >= pages.End || pages.End >= 1<<(baseShift-1) {
		return false
	}
	missing, plain := a.table.missing(pages)
	if !a.table.intact() {
		a.stopped = true
		a.settle()
		return false
	}
	return plain && (missing == 0 || a.demand(pages, missing, w))
}

// endLoan undoes loans++.
func (a *adoption) endLoan() {
	if a.loans--; a.stopped {
		a.settle()
	}
}

// settle gives all back once adoption has stopped and nobody else uses the memory.
func (a *adoption) settle() {
	if a.loans == 0 {
		door.Ordinary(func() { a.mover.giveBack() })
	}
}

func (a *adoption) demand(pages span, missing int, w when) (adopted bool) {
	class := bits.Len(uint(pages.Size())) - 1
	key := uint64(pages.Start)>>class<<8 | uint64(class)<<2 | uint64(w)
	d, known := a.demands.Get(key)
	if !known {
		if a.demandCount++; a.demandCount > maxDemands {
			a.demands, a.demandCount = door.Map[uint64, demand]{}, 1
		}
	}
	if d.bytes += pages.Size(); w != onceUsed || d.bytes >= usesToAdopt*(missing+fixedCost) {
		adopted = a.attempt(&d, pages, w)
		// Even to look at the clock is a system call, so vain attempts also put off the next look.
		d.bytes = -pages.Size() * usesToAdopt * int(d.doublings)
		if adopted {
			d.bytes = 0
		}
	}
	a.demands.Set(key, d)
	return adopted
}

func (a *adoption) attempt(d *demand, pages span, w when) (adopted bool) {
	start := Now()
	inVain := d.refused || d.notBefore != 0 && d.releases != a.table.releases.Load()
	if inVain && start < d.notBefore || a.spent > firstBudget+(start-a.began)/timeShare || a.table.count >= maxRanges {
		return false
	}
	var cost time.Duration
	door.Ordinary(func() {
		alone, before := w == atOnceIfAlone, readClock(unix.CLOCK_THREAD_CPUTIME_ID)
		adopted = !exceedsMemory(pages) && !a.overwrites(pages) &&
			(!alone || a.Exposed == nil || !a.Exposed(pages)) && a.mover.move(pages, alone)
		cost = max(readClock(unix.CLOCK_THREAD_CPUTIME_ID)-before, 0)
	})
	if inVain {
		d.doublings = min(d.doublings+1, maxDoublingsRefused)
	}
	if adopted {
		d.doublings = min(d.doublings, maxDoublingsFreed)
	}
	d.refused, d.releases, d.notBefore = !adopted, a.table.releases.Load(), Now()+cost<<d.doublings
	a.spent += cost
	return adopted
}

// exceedsMemory spares a window over a whole address space the tests that look at each page.
func exceedsMemory(pages span) bool {
	return pages.Size() > maxUnasked && pages.Size() > topology.Memory(topology.System)
}

// overwrites reports whether a shadow that others may be writing is among the pages.
func (a *adoption) overwrites(pages span) bool {
	for page := pages.Start; page < pages.End; page = page.Add(mem.PageSize) {
		if _, awaited := a.awaited.Get(page); awaited && !a.table.has(page) {
			return true
		}
	}
	return false
}
