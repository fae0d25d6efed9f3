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

// Adoption makes the program's own buffers mappable by its peers: it copies their pages into the
// segment's file, and maps those over the old ones. The page at an address then lies in the file at
// the member's base plus that address, far beyond the heap. This file decides what to adopt and
// when, and mover.go does it. docs/single-copy.md explains the design and its hazards.

const (
	// baseShift spaces the members' bases by more than any address that is adopted.
	baseShift = 48

	// A buffer is adopted once it has been used about usesToAdopt times. Inspecting the process
	// first costs as much as moving fixedCost bytes, so a small buffer needs more uses.
	usesToAdopt = 8
	fixedCost   = 64 << 10

	// Adoption may take firstBudget, plus 1/timeShare of the time since it was enabled.
	firstBudget = 100 * time.Millisecond
	timeShare   = 8

	// An attempt is wasted if it is refused, or if the program then frees the memory. The buffer is
	// then left alone for as long as the attempt took, doubled for each wasted one up to these
	// limits. A refusal is unlikely to change, so its limit is higher.
	maxDoublingsFreed, maxDoublingsRefused = 7, 12

	maxRanges  = 1024 // each splits one of the process's mappings in three
	maxDemands = 16384
)

// A mover moves pages between private memory and the segment's file, and keeps the table.
type mover interface {
	// move adopts the pages of s that are not yet adopted, if that is safe. alone says that they
	// hold bytes that the caller does not own, which is safe only if the program has one thread.
	move(s span, alone bool) bool
	// giveBack makes all adopted memory private, if that is safe.
	giveBack()
}

// A demand is the history of the buffers of about one size at about one address.
type demand struct {
	bytes     int // used since the last attempt
	notBefore time.Duration
	releases  uint32 // the table's count of freed ranges, at the last attempt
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

	loans   int // shared buffers that other members may be using
	stopped bool
	// awaited counts, for each page, the shared buffers whose writers may use its shadow (see
	// Space.Share). Adopting such a page would overwrite what they wrote.
	awaited door.Map[mem.Addr, int]
}

// A when says how soon pages are adopted.
type when uint8

const (
	onceUsed      when = iota // after usesToAdopt uses
	atOnce                    // the caller owns the whole pages
	atOnceIfAlone             // other threads may write parts of them, so there must be none
)

// have reports whether a run of whole pages is adopted, and adopts it if it is time to.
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

// endLoan records that the other members have finished with one shared buffer.
func (a *adoption) endLoan() {
	if a.loans--; a.stopped {
		a.settle()
	}
}

// settle makes all memory private again after adoption has stopped, once no other member uses any.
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
		// Even reading the clock is a system call, so wasted attempts also put off the next check.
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
			(!alone || !a.othersMayWrite(pages)) && a.mover.move(pages, alone)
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

// othersMayWrite reports whether another process, or the progress thread, may be copying into the pages.
func (a *adoption) othersMayWrite(pages span) bool {
	return door.AnyUnlocked() || a.Exposed != nil && a.Exposed(pages)
}

// exceedsMemory reports whether pages are more than the machine has. It saves a window over the
// whole address space from the checks that visit each page.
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
