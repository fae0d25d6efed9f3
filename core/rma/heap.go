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
	// given back. A larger one has pages of its own.
	smallClasses = 18
	smallLimit   = 1 << (smallClasses - 1)
	chunkSize    = 2 << 20
)

// A heap hands out the memory of windows, which lies on this rank's NUMA node and which any local rank can map.
type heap struct {
	space *shmem.Space

	live      map[mem.Addr]allocation // by the address that the caller got
	spare     [smallClasses][]mem.Addr
	chunk     mem.Addr
	chunkLeft int
}

type allocation struct {
	start mem.Addr
	size  int
}

func classOf(size int) int { return bits.Len(uint(max(size, mem.CacheLine) - 1)) }

func (h *heap) alloc(size int, hints *info.Info) (mem.Addr, error) {
	alignment, err := alignmentOf(size, hints)
	if err != nil {
		return 0, err
	}
	var a allocation
	// Room to align in comes on top; min keeps an absurd size absurd, without overflow.
	if a.size = min(max(size, 1), 1<<62) + alignment - mem.CacheLine; a.size <= smallLimit {
		a.start, err = h.allocSmall(classOf(a.size))
	} else {
		a.start, err = h.allocPages(a.size)
	}
	if err != nil {
		return 0, err
	}
	if h.live == nil {
		h.live = make(map[mem.Addr]allocation)
	}
	addr := mem.Addr(mem.RoundUp(int(a.start), alignment))
	h.live[addr] = a
	return addr, nil
}

func (h *heap) allocSmall(class int) (mem.Addr, error) {
	if free := h.spare[class]; len(free) > 0 {
		h.spare[class] = free[:len(free)-1]
		return free[len(free)-1], nil
	}
	size := 1 << class
	if h.chunkLeft < size {
		chunk, err := h.allocPages(chunkSize)
		if err != nil {
			return 0, err
		}
		h.chunk, h.chunkLeft = chunk, chunkSize
	}
	addr := h.chunk
	h.chunk, h.chunkLeft = addr.Add(size), h.chunkLeft-size
	return addr, nil
}

func (h *heap) allocPages(size int) (mem.Addr, error) {
	addr, errno := h.space.Alloc(size)
	if errno != 0 {
		return 0, errs.New(errs.NoMem, "cannot allocate %d bytes of shared memory: %v", size, errno)
	}
	return addr, nil
}

func (h *heap) free(addr mem.Addr) {
	a := h.live[addr]
	delete(h.live, addr)
	if a.size > smallLimit {
		h.space.Free(a.start, a.size)
	} else {
		class := classOf(a.size)
		h.spare[class] = append(h.spare[class], a.start)
	}
}
