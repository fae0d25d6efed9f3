package shmem

import (
	"math/bits"
	"slices"

	"golang.org/x/sys/unix"

	"gompi/internal/door"
	"gompi/internal/mem"
)

const (
	// minGranule is the least that a view maps, so that neighbouring buffers share one.
	minGranule = 2 << 20
	// adoptedGranule is the least for adopted memory, which is more scattered.
	adoptedGranule = 16 << 20
	// idleViews is how many views that nobody holds stay mapped, plus four for each member.
	idleViews = 256
)

// A view is a mapping of a stretch of the segment's file. A location always means the same place in
// the file, so a view never goes stale, whatever is allocated and freed there.
type view struct {
	start, end Location
	addr       mem.Addr
	holders    int
	lastUse    uint64
	populated  uint64 // a bit for each 64th of the view whose page tables have been filled
}

// views is a member's cache of mappings. It is bounded, since Linux allows a process about 65,000.
type views struct {
	segment    *Segment
	byLocation []*view // sorted by start, and then by end
	byAddress  []*view
	uses       uint64
	idle       int  // the views that nobody holds
	maxIdle    int  // the most that may be idle
	tight      bool // `ulimit -v` is set, so a view is unmapped when its last holder releases it
}

// Attach returns the address in this process of size bytes that some member has shared, all of
// which the caller means to touch. It fails if the process is out of address space or of mappings.
//
// The address is valid until the caller waits or returns to the program, or has attached four other
// buffers for each member. If the caller goes on to door.Unlock, it is valid until door.Relock.
func (vs *views) Attach(l Location, size int) (mem.Addr, bool) {
	v, _ := vs.cover(l, size)
	if v == nil {
		return 0, false
	}
	offset := int(l - v.start)
	shift := bits.Len64(uint64(v.end-v.start-1)) - 6
	if parts := uint64(2)<<((offset+max(size, 1)-1)>>shift) - 1<<(offset>>shift); v.populated&parts != parts {
		// This maps many pages for the price of one fault, and they are writable too.
		v.populated |= parts
		inPage := offset & (mem.PageSize - 1)
		_ = advise(v.addr.Add(offset-inPage), size+inPage, unix.MADV_POPULATE_READ)
	}
	return v.addr.Add(offset), true
}

// Hold is Attach for an address that stays valid until Release. It touches no page.
func (vs *views) Hold(l Location, size int) (mem.Addr, unix.Errno) {
	v, errno := vs.cover(l, size)
	if v == nil {
		return 0, errno
	}
	vs.hold(v)
	addr := v.addr.Add(int(l - v.start))
	mem.Forget(addr, size) // the pages that were last held here may have been freed, by any member
	return addr, 0
}

func (vs *views) hold(v *view) {
	if v.holders++; v.holders == 1 {
		vs.idle--
	}
}

// Release undoes the Hold that returned addr.
func (vs *views) Release(addr mem.Addr) {
	v := vs.byAddress[vs.afterAddress(addr)-1]
	if v.holders--; v.holders > 0 {
		return
	}
	if vs.idle++; (vs.tight || vs.idle > vs.maxIdle) && !door.AnyUnlocked() {
		vs.unmap(v)
	}
}

// Locate returns the location of size bytes that came from Alloc or Hold, and otherwise 0.
func (vs *views) Locate(addr mem.Addr, size int) Location {
	if i := vs.afterAddress(addr); i > 0 {
		v := vs.byAddress[i-1]
		if offset, length := uint64(addr-v.addr), uint64(v.end-v.start); offset < length && uint64(size) <= length-offset {
			return v.start + Location(offset)
		}
	}
	return 0
}

// cover returns a view that includes size bytes at l, and maps one if need be.
func (vs *views) cover(l Location, size int) (v *view, errno unix.Errno) {
	end := l.Add(max(size, 1))
	if i := vs.afterLocation(l); i > 0 && end <= vs.byLocation[i-1].end {
		v = vs.byLocation[i-1]
	} else if v, errno = vs.add(l, end); v == nil {
		return nil, errno
	}
	vs.uses++
	v.lastUse = vs.uses
	return v, 0
}

// add maps a new view of whole granules. In the heap, granules grow with the distance from its
// start, so the number of views grows only with the logarithm of its size.
func (vs *views) add(start, end Location) (*view, unix.Errno) {
	for vs.idle >= vs.maxIdle && !door.AnyUnlocked() {
		vs.unmap(vs.stalest())
	}
	origin := Location(vs.segment.size)
	granule := max(minGranule, 1<<bits.Len64(uint64(start-origin))/16)
	adopted := start >= 1<<baseShift
	if adopted {
		origin, granule = 0, adoptedGranule
	}
	start, end = origin+(start-origin)&^Location(granule-1), origin.Add(mem.RoundUp(int(end-origin), granule))
	block, errno := vs.segment.Map(int(start), int(end-start))
	if errno != 0 {
		return nil, errno
	}
	if adopted { // a core dump would fill its holes
		leaveOutOfDumps(block.Addr, block.Size)
	}
	v := door.New[view]()
	v.start, v.end, v.addr = start, end, block.Addr
	vs.byLocation = insert(vs.byLocation, vs.afterLocation(start), v)
	vs.byAddress = insert(vs.byAddress, vs.afterAddress(v.addr), v)
	vs.idle++
	return v, 0
}

// stalest returns the idle view that has gone unused for longest.
func (vs *views) stalest() (stalest *view) {
	for _, v := range vs.byAddress {
		if v.holders == 0 && (stalest == nil || v.lastUse < stalest.lastUse) {
			stalest = v
		}
	}
	return stalest
}

func (vs *views) unmap(v *view) {
	vs.byLocation, vs.byAddress = without(vs.byLocation, v), without(vs.byAddress, v)
	vs.idle--
	mem.Unmap(v.addr, int(v.end-v.start))
}

// afterLocation returns the index of the first view that starts after l.
func (vs *views) afterLocation(l Location) int {
	low, high := 0, len(vs.byLocation)
	for low < high {
		if middle := (low + high) / 2; vs.byLocation[middle].start > l {
			high = middle
		} else {
			low = middle + 1
		}
	}
	return low
}

// afterAddress returns the index of the first view that is mapped after addr.
func (vs *views) afterAddress(addr mem.Addr) int {
	low, high := 0, len(vs.byAddress)
	for low < high {
		if middle := (low + high) / 2; vs.byAddress[middle].addr > addr {
			high = middle
		} else {
			low = middle + 1
		}
	}
	return low
}

// insert and without are slices.Insert and slices.Delete, within the direct door's rules.
func insert(list []*view, i int, v *view) []*view {
	list = door.Append(list, nil)
	copy(list[i+1:], list[i:])
	list[i] = v
	return list
}

func without(list []*view, v *view) []*view {
	i := slices.Index(list, v)
	return list[:i+copy(list[i:], list[i+1:])]
}
