package shmem

import (
	"golang.org/x/sys/unix"

	"gompi/internal/mem"
)

// A Location names a byte of the segment's file in a way that every member understands. The zero
// Location names none.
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

// A Space is one member's way to memory that all members can map: it offers its own buffers with
// Share, and reaches those of others with Attach. Alloc and Free need the ordinary door; all
// else works behind either.
type Space struct {
	segment *Segment
	node    int
	// sharing is whether Share may say yes. It does not under `ulimit -v`, where the mappings of
	// other members' buffers could take the room that the program's malloc needs.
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

// Share offers the other members size contiguous bytes at addr, which a call of MPI owns. If it
// reports true, they can reach all the bytes, contiguously, at the location, and the owner must
// call Unshare with the same arguments once they have finished. A nil Space reports false.
//
// Only whole pages of the program's can be adopted, since other threads may be writing their
// neighbours. For the buffer's partial first and last page, the others use the file's pages as
// shadows. So they read what the buffer held at Share or Publish, and what they write reaches the
// owner by Collect. Nobody may write the buffer during Share.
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
		s.await(addr, size, 1)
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
		s.await(addr, size, -1)
	}
	s.endLoan()
}

// Lend is Share for memory of the program's that the owner and the others use at the same time, so it
// has no shadows. It returns 0, or a location that is good until Reclaim.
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

// edgesOf returns the bytes of a buffer before its whole pages, and after them. Either may be none.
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

// shadow returns where an edge's shadow is mapped, or 0. Its view is kept for good, so only the first
// time can fail. There is at most one for each granule of the program's memory.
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

func (s *Space) await(addr mem.Addr, size, change int) {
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
