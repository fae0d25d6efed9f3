package shmem

import (
	"math/bits"

	"github.com/klauspost/cpuid/v2"
	"golang.org/x/sys/unix"

	"gompi/internal/mem"
)

// A ring that carries much data moves to a wide data area, twice the size of a core's L2 cache. By
// the time that the sender comes round to a line again, the receiver's core has evicted it, so the
// store need not take it from there. That more than doubles the bandwidth. Rings start narrow
// because a job has one for each pair of ranks, and few pairs need more.
//
// The receiver allocates the area and puts its offset in the ring's header. The sender sees that
// when it next looks for room, and marks each cell from then on as using the wide area. Positions
// go on counting.

// maxWide bounds the wide areas of one member.
const maxWide = 8

// WideBytes returns the size of wide areas on this machine.
func WideBytes() uint32 {
	return 2 << bits.Len(uint(min(max(cpuid.CPU.Cache.L2, 512<<10), 4<<20)-1))
}

// Outgrown reports whether a ring has carried enough data to be passed to Widen.
func (r *Receiver) Outgrown() bool { return r.bytes >= r.geometry.Bytes && !r.considered }

// Widen gives a ring a wide area, if the member has one left and it would help. On an
// oversubscribed host it would not: both ends then share a cache, and the ring had better fit in
// it.
func (in *Inbox) Widen(r *Receiver) {
	s := in.segment
	r.considered = true
	if in.wide == maxWide || s.Oversubscribed() || r.geometry.Wide <= r.geometry.Bytes {
		return
	}
	block, errno := s.AllocOptional(int(r.geometry.Wide), int(s.cards[in.member].Place.Memory))
	if errno != 0 {
		return
	}
	populate(block)
	in.wide++
	r.wideData = block.Addr
	r.header.wideAt.Store(int64(block.Offset))
}

func (s *Sender) widen(offset int) {
	if block, errno := s.segment.Map(offset, int(s.geometry.Wide)); errno == 0 {
		populate(block)
		s.moveTo(block.Addr)
	}
}

func (r *ring) moveTo(wideData mem.Addr) {
	r.data, r.dataSize, r.area = wideData, r.geometry.Wide, wideArea
}

// populate takes all of a block's page faults in one call. Kernels before 5.14 take them later.
func populate(b Block) { _ = advise(b.Addr, b.Size, unix.MADV_POPULATE_WRITE) }
