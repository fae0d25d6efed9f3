package shmem

import (
	"golang.org/x/sys/unix"

	"gompi/internal/mem"
)

// A Location is an offset in the segment's file, which means the same to every member. The zero
// Location names nothing.
type Location uint64

// Add returns the location n bytes after l.
func (l Location) Add(n int) Location { return l + Location(n) }

// Access says what the other members will do with a shared buffer.
type Access uint8

// The kinds of access.
const (
	Read Access = 1 << iota
	Write
	ReadWrite = Read | Write
)

// A Space is one member's access to memory that all members can map. Share makes the member's own
// buffers mappable, and Attach maps those of others. Alloc and Free need the ordinary door;
// everything else works behind either.
type Space struct {
	segment *Segment
	node    int
	// sharing says whether Share may succeed. It may not under `ulimit -v`, where mappings of other
	// members' buffers could take the address space that the program's malloc needs.
	sharing bool

	views
	pool
	adoption
}

// NewSpace returns a member's space. Without sharing, it serves only Alloc and Hold.
func (s *Segment) NewSpace(member int, sharing bool) *Space {
	tight := limit(unix.RLIMIT_AS) != unlimited
	return &Space{
		segment: s, node: int(s.cards[member].Place.Memory), sharing: sharing && !tight,
		views:    views{segment: s, tight: tight, maxIdle: idleViews + 4*s.Members()},
		adoption: adoption{base: Location(member+1) << baseShift},
	}
}

// Share tries to make the size bytes at addr mappable by the other members. They must be the buffer
// of an MPI operation, and nobody may write them during the call. If it succeeds, the others find
// all the bytes, contiguously, at the location, and the owner must call Unshare with the same
// arguments once they have finished. A nil Space reports false.
//
// Only whole pages can be adopted, because other threads may be writing the bytes beside the
// buffer. For its partial first and last page, the others use shadows: the file's pages at those
// places, which the owner does not map over its own. Share and Publish copy the owner's bytes into
// the shadows, and Collect copies out what the others wrote.
func (s *Space) Share(addr mem.Addr, size int, access Access) (Location, bool) {
	if s == nil || !s.sharing {
		return 0, false
	}
	if l := s.Locate(addr, size); l != 0 {
		return l, true
	}
	if !s.have(span{Start: pageUp(addr), End: pageDown(addr.Add(size))}, onceUsed) {
		return 0, false
	}
	for _, edge := range edgesOf(addr, size) {
		if edge.Size() > 0 && !s.table.has(edge.Start) {
			shadow := s.shadow(edge)
			if shadow == 0 {
				return 0, false
			}
			if access&Read != 0 {
				mem.Copy(shadow, edge.Start, edge.Size())
			}
		}
	}
	s.loans++
	if access&Write != 0 {
		s.countWriters(addr, size, 1)
	}
	return s.base + Location(addr), true
}

// Publish lets the others see what the owner has since written to a part of a shared buffer.
func (s *Space) Publish(addr mem.Addr, size int) {
	for _, edge := range s.shadowed(addr, size) {
		if edge.Size() > 0 {
			mem.Copy(s.shadow(edge), edge.Start, edge.Size())
		}
	}
}

// Collect lets the owner see what others have written to a part of a buffer that is shared for
// writing. They must have written every byte of that part, unless it is shared for reading too and
// the owner has written none since Share or Publish.
func (s *Space) Collect(addr mem.Addr, size int) {
	for _, edge := range s.shadowed(addr, size) {
		if edge.Size() > 0 {
			mem.Copy(edge.Start, s.shadow(edge), edge.Size())
		}
	}
}

// Unshare ends what Share began.
func (s *Space) Unshare(addr mem.Addr, size int, access Access) {
	if s.Locate(addr, size) != 0 {
		return
	}
	if access&Write != 0 {
		s.countWriters(addr, size, -1)
	}
	s.endLoan()
}

// Lend is Share for memory that the owner and the others use at the same time, such as a window.
// That rules out shadows, so it adopts every page that the memory touches. It returns 0, or a
// location that is valid until Reclaim.
func (s *Space) Lend(addr mem.Addr, size int) Location {
	if size <= 0 || !s.have(span{Start: pageDown(addr), End: pageUp(addr.Add(size))}, atOnceIfAlone) {
		return 0
	}
	s.loans++
	return s.base + Location(addr)
}

// Reclaim ends what Lend began, given the address and the location.
func (s *Space) Reclaim(addr mem.Addr, l Location) {
	if l == s.base+Location(addr) {
		s.endLoan()
	}
}

func pageDown(addr mem.Addr) mem.Addr { return addr &^ mem.Addr(mem.PageSize-1) }
func pageUp(addr mem.Addr) mem.Addr   { return pageDown(addr.Add(mem.PageSize - 1)) }

// edgesOf returns the bytes of a buffer before its whole pages, and those after them. Either may be
// empty.
func edgesOf(addr mem.Addr, size int) [2]span {
	end := addr.Add(size)
	head := span{Start: addr, End: min(pageUp(addr), end)}
	return [2]span{head, {Start: max(pageDown(end), head.End), End: end}}
}

// shadowed returns those edges of a part of a shared buffer that the others see in a shadow.
func (s *Space) shadowed(addr mem.Addr, size int) (edges [2]span) {
	if s.table == nil || s.Locate(addr, size) != 0 {
		return edges
	}
	for i, edge := range edgesOf(addr, size) {
		if edge.Size() > 0 && !s.table.has(edge.Start) {
			edges[i] = edge
		}
	}
	return edges
}

// shadow returns the address of an edge's shadow, or 0. Its view is never unmapped, so only the
// first call can fail. There is at most one such view for each granule of the program's memory.
func (s *Space) shadow(edge span) mem.Addr {
	l := s.base + Location(edge.Start)
	v, _ := s.cover(l, edge.Size())
	if v == nil {
		return 0
	}
	if v.holders == 0 {
		s.hold(v)
	}
	return v.addr.Add(int(l - v.start))
}

// countWriters adds change to the counts in awaited for the pages of a buffer's edges.
func (s *Space) countWriters(addr mem.Addr, size, change int) {
	for _, edge := range edgesOf(addr, size) {
		if page := pageDown(edge.Start); edge.Size() > 0 {
			if loans, _ := s.awaited.Get(page); loans+change == 0 {
				s.awaited.Delete(page)
			} else {
				s.awaited.Set(page, loans+change)
			}
		}
	}
}
