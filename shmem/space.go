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
// Share, and reaches those of others with Attach. Alloc, Free, Hold and Release need the ordinary
// door; all else works behind either.
type Space struct {
	segment *Segment
	node    int
	// sharing is whether Share may say yes. It does not under `ulimit -v`, where the mappings of
	// other members' buffers could take the room that the program's malloc needs.
	sharing bool

	views
	pool
}

// NewSpace returns a member's space. Without sharing, it serves only Alloc and Hold.
func (s *Segment) NewSpace(member int, sharing bool) *Space {
	tight := limit(unix.RLIMIT_AS) != unlimited
	return &Space{
		segment: s, node: int(s.cards[member].Place.Memory), sharing: sharing && !tight,
		views: views{segment: s, tight: tight, spare: spareViews + 4*s.Members()},
	}
}

// Share offers the other members size contiguous bytes at addr, which a call of MPI owns. If it
// reports true, they can reach all the bytes, contiguously, at the location, and the owner must
// call Unshare with the same arguments once they have finished. A nil Space reports false.
//
// The bytes in the buffer's partial first and last page may lie elsewhere for the others than for
// the owner. So they read what the buffer held at Share or Publish, and what they write reaches
// the owner by Collect.
func (s *Space) Share(addr mem.Addr, size int, _ Access) (Location, bool) {
	if s == nil || !s.sharing {
		return 0, false
	}
	l := s.Locate(addr, size)
	return l, l != 0
}

// Publish lets the others see what the owner has since written to a part of a shared buffer.
func (s *Space) Publish(_ mem.Addr, _ int) {}

// Collect lets the owner see what others have written to a part of a buffer that is shared for
// writing. They must have written every byte of that part, unless it is shared for reading too and
// the owner has written none since Share or Publish.
func (s *Space) Collect(_ mem.Addr, _ int) {}

// Unshare ends what Share began.
func (s *Space) Unshare(_ mem.Addr, _ int, _ Access) {}
