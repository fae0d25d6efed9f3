package shmem

import (
	"fmt"
	"sync"
	"sync/atomic"

	"golang.org/x/sys/unix"

	"gompi/internal/descriptor"
	"gompi/internal/door"
	"gompi/internal/mem"
)

// The two rings between a pair of members lie side by side in one block of the heap. The member
// that first needs them allocates the block and enters it in the pair table, and each maps it at
// first use. So the file, a member's address space and its page tables grow only with the peers
// that it talks to.

// mostPrepared is the most members for which all rings are made at the start, within the segment's
// first mapping. They are few, and the first messages then need no system call.
const mostPrepared = 8

// pairs is a process's view of the pair table.
type pairs struct {
	offsets []atomic.Int64 // the table, by pairIndex; 0 until the pair has a block

	mutex  sync.Mutex // tests run members as goroutines
	mapped map[int]Block
	unused Block // allocated for a pair whose other member was quicker; kept for the next
}

func pairCount(members int) int { return members * (members + 1) / 2 }

func pairIndex(a, b int) int { return pairCount(max(a, b)) + min(a, b) }

// fitting shrinks the rings until `ulimit -f` and `ulimit -v` let every member send to every other.
func (g Geometry) fitting(members int) Geometry {
	return g.shrunk(func(g Geometry) bool {
		return 2*g.size()*pairCount(members) > limit(unix.RLIMIT_FSIZE)/3*2 || 2*g.size()*members > limit(unix.RLIMIT_AS)/8
	})
}

// AllocOptional is Alloc for a block that only makes the job faster. Under a resource limit it
// fails early, to leave room for the program and for rings that may yet be needed.
func (s *Segment) AllocOptional(size, node int) (Block, unix.Errno) {
	file := limit(unix.RLIMIT_FSIZE)
	rings := min(2*s.header.geometry.size()*pairCount(s.Members()), file/3*2)
	if size > file-rings-int(s.header.heapEnd.Load()) || size > limit(unix.RLIMIT_AS)/8 {
		return Block{}, unix.ENOMEM
	}
	return s.Alloc(size, node)
}

// ringBase returns the address of the ring in which member receives from another, or from itself. A
// message cannot go without its ring, so the job ends if the system refuses the memory.
func (s *Segment) ringBase(member, from int) (base mem.Addr) {
	size := s.header.geometry.size()
	if s.Members() <= mostPrepared {
		base = s.base.Add(s.prepared + 2*size*pairIndex(member, from))
	} else {
		door.Ordinary(func() { base = s.needPair(member, from).Addr })
	}
	if member > from {
		return base.Add(size)
	}
	return base
}

func (s *Segment) needPair(a, b int) Block {
	s.pairs.mutex.Lock()
	defer s.pairs.mutex.Unlock()
	index, size := pairIndex(a, b), s.header.geometry.size()
	block, found := s.pairs.mapped[index]
	if found {
		return block
	}
	block, errno := s.mapPair(&s.pairs.offsets[index], 2*size)
	if errno != 0 {
		door.Abort(1, fmt.Sprintf("cannot get %d KiB of shared memory for the messages between ranks %d and %d: %v%s",
			2*size>>10, s.cards[a].Rank, s.cards[b].Rank, errno, remedy(errno)))
	}
	// Both members set the policy, as either may be the first to touch a page. Within one NUMA
	// node, first touch does the right thing.
	if low, high := s.cards[min(a, b)].Place.Memory, s.cards[max(a, b)].Place.Memory; low != high {
		block.Prefer(0, size, int(low))
		block.Prefer(size, size, int(high))
	}
	leaveOutOfDumps(block.Addr, block.Size)
	s.pairs.mapped[index] = block
	return block
}

func (s *Segment) mapPair(offset *atomic.Int64, size int) (block Block, errno unix.Errno) {
	if unused := &s.pairs.unused; offset.Load() == 0 {
		if unused.Addr == 0 {
			if *unused, errno = s.Alloc(size, -1); errno != 0 {
				return block, errno
			}
		}
		if offset.CompareAndSwap(0, int64(unused.Offset)) {
			block, *unused = *unused, Block{}
			return block, 0
		}
	}
	return s.Map(int(offset.Load()), size)
}

func (p *pairs) unmap() {
	for _, block := range p.mapped {
		block.Unmap()
	}
	if p.unused.Addr != 0 {
		p.unused.Unmap()
	}
}

// remedy returns advice to append to an error about shared memory, or "".
func remedy(errno unix.Errno) string {
	switch {
	case errno == unix.EFBIG:
		return "; raise `ulimit -f`"
	case errno == unix.ENOMEM && limit(unix.RLIMIT_AS) != unlimited:
		return "; raise `ulimit -v`"
	case errno == unix.ENOMEM && limit(unix.RLIMIT_DATA) != unlimited:
		return "; raise `ulimit -d`"
	}
	return descriptor.Remedy(errno)
}
