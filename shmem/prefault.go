package shmem

import (
	"sync/atomic"

	"golang.org/x/sys/unix"

	"gompi/internal/mem"
)

const (
	// LeastPrefault is the shortest buffer for which Prefault's test is cheap beside a copy.
	LeastPrefault = 64 << 10
	// faultCycles is more than any cache miss takes, and less than a page fault.
	faultCycles = 1500
)

// Prefault prepares a buffer that is about to be filled. If the program has only just allocated it,
// the kernel is asked for all its pages in one call, at about half the cost of a fault for each.
// Such a buffer is recognised by how long a load from its last page takes. A wrong guess costs only
// a little time.
func Prefault(addr mem.Addr, size int) {
	start, end := pageUp(addr), pageDown(addr.Add(size))
	before := cycles()
	if atomic.LoadUint32(mem.At[uint32](end.Add(-mem.PageSize))); cycles()-before > faultCycles {
		_ = advise(start, int(end-start), unix.MADV_POPULATE_WRITE) // kernels before 5.14 fault as usual
	}
}
