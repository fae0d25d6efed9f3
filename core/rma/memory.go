package rma

import (
	"math/bits"

	"gompi/core/errs"
	"gompi/core/info"
	"gompi/internal/mem"
	"gompi/shmem"
)

const (
	// Blocks up to smallLimit are rounded up to a power of two and cut from chunks, which are never
	// given back. A larger one is a block of the heap by itself.
	smallClasses = 18
	smallLimit   = 1 << (smallClasses - 1)
	chunkSize    = 2 << 20

	alignmentHint = "mpi_minimum_memory_alignment"
	maxAlignment  = 1 << 30
)

// Memory hands out memory that lies on this rank's NUMA node and that any local rank can map.
type Memory struct {
	space *shmem.Space

	live      map[mem.Addr]allocation // by the address that the caller got
	free      [smallClasses][]mem.Addr
	chunk     mem.Addr
	chunkLeft int
}

type allocation struct {
	start mem.Addr
	size  int
}

func classOf(size int) int { return bits.Len(uint(max(size, mem.CacheLine) - 1)) }

// Alloc is MPI_Alloc_mem.
func (m *Memory) Alloc(size int, hints *info.Info) (mem.Addr, error) {
	if err := checkSize(size); err != nil {
		return 0, err
	}
	alignment, found := hints.Int(alignmentHint)
	if found && (alignment <= 0 || alignment > maxAlignment || alignment&(alignment-1) != 0) {
		return 0, errs.New(errs.InfoValue, "%s is %d; it must be a power of two up to %d", alignmentHint, alignment, maxAlignment)
	}
	return m.alloc(size, max(alignment, mem.CacheLine))
}

func checkSize(size int) error {
	if size < 0 {
		return errs.New(errs.Size, "the size is %d; it must not be negative", size)
	}
	return nil
}

func (m *Memory) alloc(size, alignment int) (mem.Addr, error) {
	var a allocation
	var err error
	// Room to align in comes on top; min keeps an absurd size absurd, without overflow.
	if a.size = min(max(size, 1), 1<<62) + alignment - mem.CacheLine; a.size <= smallLimit {
		a.start, err = m.allocSmall(classOf(a.size))
	} else {
		a.start, err = m.allocPages(a.size)
	}
	if err != nil {
		return 0, err
	}
	if m.live == nil {
		m.live = make(map[mem.Addr]allocation)
	}
	addr := mem.Addr(mem.RoundUp(int(a.start), alignment))
	m.live[addr] = a
	return addr, nil
}

func (m *Memory) allocSmall(class int) (mem.Addr, error) {
	if free := m.free[class]; len(free) > 0 {
		m.free[class] = free[:len(free)-1]
		return free[len(free)-1], nil
	}
	size := 1 << class
	if m.chunkLeft < size {
		chunk, err := m.allocPages(chunkSize)
		if err != nil {
			return 0, err
		}
		m.chunk, m.chunkLeft = chunk, chunkSize
	}
	addr := m.chunk
	m.chunk, m.chunkLeft = addr.Add(size), m.chunkLeft-size
	return addr, nil
}

func (m *Memory) allocPages(size int) (mem.Addr, error) {
	addr, errno := m.space.Alloc(size)
	if errno != 0 {
		return 0, errs.New(errs.NoMem, "cannot allocate %d bytes of shared memory: %v", size, errno)
	}
	return addr, nil
}

// Free is MPI_Free_mem. Like free, it accepts the null pointer.
func (m *Memory) Free(addr mem.Addr) error {
	if !m.release(addr) && addr != 0 {
		return errs.New(errs.Base, "address %#x did not come from MPI_Alloc_mem, or was freed already", uintptr(addr))
	}
	return nil
}

func (m *Memory) release(addr mem.Addr) bool {
	a, found := m.live[addr]
	if !found {
		return false
	}
	delete(m.live, addr)
	if a.size > smallLimit {
		m.space.Free(a.start, a.size)
	} else {
		class := classOf(a.size)
		m.free[class] = append(m.free[class], a.start)
	}
	return true
}
