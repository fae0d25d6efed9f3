package shmem

import (
	"cmp"
	"slices"

	"golang.org/x/sys/unix"

	"gompi/internal/mem"
)

// An extent is a stretch of the segment's file.
type extent struct{ start, end Location }

// A pool is the part of the heap that one member has taken for Space.Alloc. Free extents are
// reused, so the file grows only with the peak of what is allocated at once.
type pool struct {
	free  []extent // sorted, and no two adjoin
	taken int
}

// Alloc returns zeroed pages of the heap, placed on the member's NUMA node. Share accepts any part
// of them.
func (s *Space) Alloc(size int) (mem.Addr, unix.Errno) {
	if size < 0 || size > maxBlock {
		return 0, unix.ENOMEM
	}
	size = mem.RoundUp(max(size, 1), mem.PageSize)
	l := s.cut(size)
	if l == 0 {
		if errno := s.grow(size); errno != 0 {
			return 0, errno
		}
		l = s.cut(size)
	}
	addr, errno := s.Hold(l, size)
	if errno != 0 {
		s.put(extent{l, l.Add(size)})
	}
	return addr, errno
}

// Free takes back what Alloc returned for the same size. Other members must have stopped using it.
func (s *Space) Free(addr mem.Addr, size int) {
	size = mem.RoundUp(max(size, 1), mem.PageSize)
	l := s.Locate(addr, size)
	mem.Forget(addr, size)
	s.segment.discard(int(l), size)
	s.Release(addr)
	s.put(extent{l, l.Add(size)})
}

// grow takes at least size more bytes of the heap. Its steps get larger, since the extents of
// different steps are not adjacent and cannot serve one block.
func (s *Space) grow(size int) unix.Errno {
	block, errno := s.segment.Alloc(max(size, s.taken/4), s.node)
	if errno != 0 {
		if block, errno = s.segment.Alloc(size, s.node); errno != 0 {
			return errno
		}
	}
	block.Unmap() // its placement stays with the file
	s.taken += block.Size
	s.put(extent{Location(block.Offset), Location(block.Offset + block.Size)})
	return 0
}

// cut removes size bytes from the first free extent that has them, or returns 0.
func (p *pool) cut(size int) Location {
	i := slices.IndexFunc(p.free, func(e extent) bool { return e.start.Add(size) <= e.end })
	if i < 0 {
		return 0
	}
	l := p.free[i].start
	if p.free[i].start = l.Add(size); p.free[i].start == p.free[i].end {
		p.free = slices.Delete(p.free, i, i+1)
	}
	return l
}

func (p *pool) put(e extent) {
	from, _ := slices.BinarySearchFunc(p.free, e.start, func(e extent, l Location) int { return cmp.Compare(e.start, l) })
	to := from
	if from > 0 && p.free[from-1].end == e.start {
		from--
		e.start = p.free[from].start
	}
	if to < len(p.free) && p.free[to].start == e.end {
		e.end = p.free[to].end
		to++
	}
	p.free = slices.Replace(p.free, from, to, e)
}
