package shmem

import (
	"golang.org/x/sys/unix"

	"gompi/internal/mem"
)

// maxBlock keeps the heap's end from overflowing, and is above any machine's address space.
const maxBlock = 1 << 47

// A Block is a piece of the segment's heap, mapped into this process. Any member can map it too,
// given Offset and Size, so sharing memory needs no descriptor and no help from the owner.
type Block struct {
	Addr   mem.Addr
	Offset int
	Size   int
}

// Alloc returns a zeroed block of whole pages, placed on a NUMA node unless node is negative.
// Offsets are never reused, so memory that is often allocated and freed should come from
// Space.Alloc.
func (s *Segment) Alloc(size, node int) (Block, unix.Errno) {
	if size < 0 || size > maxBlock {
		return Block{}, unix.ENOMEM
	}
	size = mem.RoundUp(max(size, 1), mem.PageSize)
	// The kernel accounts for shared pages only when they are touched, which is too late to return
	// an error. So ask whether it would grant as much private memory.
	trial, errno := mem.Map(size)
	if errno != 0 {
		return Block{}, errno
	}
	mem.Unmap(trial, size)
	end := int(s.header.heapEnd.Add(int64(size)))
	if errno := s.extend(end); errno != 0 {
		s.header.heapEnd.CompareAndSwap(int64(end), int64(end-size)) // a smaller block may still fit
		return Block{}, errno
	}
	block, errno := s.Map(end-size, size)
	if errno == 0 {
		block.Prefer(0, size, node)
	}
	return block, errno
}

// Map maps a block that some member allocated, or whole pages of one.
func (s *Segment) Map(offset, size int) (Block, unix.Errno) {
	size = mem.RoundUp(max(size, 1), mem.PageSize)
	addr, errno := mem.MapFile(s.FD(), offset, size)
	return Block{addr, offset, size}, errno
}

// Free unmaps the block and gives its pages back. Other members must have stopped using it.
func (s *Segment) Free(b Block) {
	b.Unmap()
	s.discard(b.Offset, b.Size)
}

// discard gives pages of the file back. They read as zeros afterwards.
func (s *Segment) discard(offset, size int) {
	_ = s.fallocate(unix.FALLOC_FL_PUNCH_HOLE|unix.FALLOC_FL_KEEP_SIZE, offset, size)
}

// Unmap removes the block from this process alone.
func (b Block) Unmap() { mem.Unmap(b.Addr, b.Size) }

// Prefer places whole pages of the block that nobody has touched yet on a NUMA node.
func (b Block) Prefer(offset, size, node int) { prefer(b.Addr.Add(offset), size, node) }

// extend makes the file at least size bytes long. Unlike ftruncate, it cannot undo the work of a
// member that extends it further at the same time.
func (s *Segment) extend(size int) unix.Errno {
	if size > limit(unix.RLIMIT_FSIZE) {
		return unix.EFBIG // asking would raise SIGXFSZ
	}
	if errno := s.fallocate(0, size-mem.PageSize, mem.PageSize); errno != 0 {
		return errno
	}
	// That allocated the last page, which would not get the block's NUMA policy. Free it again.
	return s.fallocate(unix.FALLOC_FL_PUNCH_HOLE|unix.FALLOC_FL_KEEP_SIZE, size-mem.PageSize, mem.PageSize)
}

func (s *Segment) fallocate(mode uintptr, offset, size int) unix.Errno {
	for {
		_, _, errno := unix.RawSyscall6(unix.SYS_FALLOCATE, uintptr(s.FD()), mode, uintptr(offset), uintptr(size), 0, 0)
		if errno != unix.EINTR {
			return errno
		}
	}
}
