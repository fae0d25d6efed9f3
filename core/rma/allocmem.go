package rma

import (
	"gompi/core/errs"
	"gompi/core/info"
	"gompi/core/tolerance"
	"gompi/internal/mem"
)

const (
	alignmentHint = "mpi_minimum_memory_alignment"
	maxAlignment  = 1 << 30
)

// AllocMem is MPI_Alloc_mem. The memory is malloc's, so it is as ordinary as any of the program's.
func (s *Service) AllocMem(size int, hints *info.Info) (mem.Addr, error) {
	alignment, err := alignmentOf(size, hints)
	if err != nil {
		return 0, err
	}
	addr := s.p2p.Space.Malloc(size, alignment)
	if addr == 0 {
		return 0, errs.New(errs.NoMem, "cannot allocate %d bytes", size)
	}
	if _, found := s.allocated.Get(addr); found {
		tolerance.FreeOfAllocMem.Tolerated()
	}
	s.allocated.Set(addr, size)
	return addr, nil
}

// FreeMem is MPI_Free_mem. Like free, it accepts the null pointer.
func (s *Service) FreeMem(addr mem.Addr) error {
	size, _ := s.allocated.Get(addr)
	if addr != 0 && !s.allocated.Delete(addr) && (!s.mayBeMalloced(addr) || !tolerance.FreeMemOfMalloc.Tolerated()) {
		return errs.New(errs.Base, "address %#x did not come from MPI_Alloc_mem, or was freed already", uintptr(addr))
	}
	s.p2p.Space.FreeMalloced(addr, size)
	return nil
}

func (s *Service) mayBeMalloced(addr mem.Addr) bool {
	return aligned(addr, 16) && s.p2p.Space.Locate(addr, 1) == 0
}

// alignmentOf checks a request for memory, and returns the alignment that it gets.
func alignmentOf(size int, hints *info.Info) (int, error) {
	if err := checkSize(size); err != nil {
		return 0, err
	}
	if hints == nil {
		return mem.CacheLine, nil
	}
	alignment, found := hints.Int(alignmentHint)
	if found && (alignment <= 0 || alignment > maxAlignment || alignment&(alignment-1) != 0) {
		if !tolerance.BadAlignment.Tolerated() {
			return 0, errs.New(errs.InfoValue, "%s is %d; it must be a power of two up to %d", alignmentHint, alignment, maxAlignment)
		}
		alignment = 0
	}
	return max(alignment, mem.CacheLine), nil
}

func checkSize(size int) error {
	if size < 0 {
		return errs.New(errs.Size, "the size is %d; it must not be negative", size)
	}
	return nil
}
