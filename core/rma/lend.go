package rma

import (
	"gompi/internal/mem"
	"gompi/shmem"
	"gompi/shmem/procmem"
)

// lend returns where the window's other ranks on this host can map memory of this rank's, or 0.
func (w *Window) lend(base mem.Addr, size int) shmem.Location {
	s := w.service
	l := s.p2p.Space.Locate(base, size)
	if l == 0 && w.lends {
		l = s.p2p.Space.Lend(base, size)
	}
	if l == 0 && size > 0 {
		if s.private == nil {
			s.private = map[*Window]bool{}
		}
		s.private[w] = true
	}
	return l
}

// exposes reports whether another process may be writing any of the pages by a kernel copy, which
// would be lost if they were adopted meanwhile.
func (s *Service) exposes(pages procmem.Span) bool {
	for w := range s.private {
		if pages.Overlaps(procmem.Span{Start: w.self.base, End: w.self.base.Add(w.self.size)}) {
			return true
		}
		for r := range w.self.regions.within(pages.Start, pages.End) {
			if r.location == 0 {
				return true
			}
		}
	}
	return false
}
