package shmem

import (
	"math/bits"
	"slices"

	"github.com/klauspost/cpuid/v2"
	"golang.org/x/sys/unix"

	"gompi/internal/mem"
)

// A ring that carries much data moves to a wide data area, about twice the size of a core's L2 cache. By
// the time that the sender comes round to a line again, the receiver's core has evicted it, so the
// store need not take it from there. That more than doubles the bandwidth. Rings start narrow
// because a job has one for each pair of ranks, and few pairs need more.
//
// The receiver allocates the area and puts its offset in the ring's header. The sender sees that
// when it next looks for room, and marks each cell from then on as using the wide area. Positions
// go on counting.
//
// A member has few wide areas, and a program's set-up may fill rings that it never uses again. So a
// busy ring that finds none left takes over the area of one that has gone quiet.

const (
	// maxWide bounds the wide areas of one member.
	maxWide = 8
	// lapsPerClaim is how many times the size of a wide area a ring carries between two claims to one. That
	// takes much longer than to move an area. lapsBeforeClaim is the same for its first claim: many rings are
	// busy only until the program's buffers have been adopted.
	lapsPerClaim, lapsBeforeClaim = 8, 4
	// quietFactor is how many times more than a wide ring another must carry, to take its area.
	quietFactor = 8
	// seldom is the distance to the next claim of a ring that has nothing to gain.
	seldom = 1 << 30
)

// WideBytes returns the size of wide areas on this machine.
func WideBytes() uint32 {
	least := min(max(cpuid.CPU.Cache.L2, 512<<10), 4<<20) * 3 / 2
	return 1 << bits.Len(uint(least-1))
}

// A wideState is the receiver's record of a ring's claim to a wide area.
type wideState struct {
	block     Block  // the wide area, if the ring has one
	returning bool   // the sender has been asked to leave it
	nextClaim uint32 // the position in the data at which the ring is next passed to Widen
	// rivals has the position of each wide ring at this ring's last claim, if that was refused.
	rivals    [maxWide]uint32
	hasRivals bool
}

// Wide reports whether the last payload in the ring's own memory was in a wide area.
func (r *Receiver) Wide() bool { return r.area == wideArea }

// Outgrown reports whether a ring has carried enough data to be passed to Widen.
func (r *Receiver) Outgrown() bool { return int32(r.bytes-r.wide.nextClaim-r.geometry.Bytes) >= 0 }

// Widen gives a ring a wide area, if the member has one left and it would help. On an
// oversubscribed host it would not: both ends then share a cache, and the ring had better fit in
// it. If none is left, Widen may return a quiet ring, whose sender should be asked to call Narrow.
func (in *Inbox) Widen(r *Receiver) (quiet *Receiver) {
	s, free := in.segment, slices.Index(in.wide[:], nil)
	r.wide.nextClaim = r.bytes + seldom
	switch {
	case r.wide.block.Addr != 0 || s.Oversubscribed() || r.geometry.Wide <= r.geometry.Bytes:
		return nil
	case free < 0:
		return in.findQuiet(r)
	}
	if block, errno := s.AllocOptional(int(r.geometry.Wide), int(s.cards[in.member].Place.Memory)); errno == 0 {
		populate(block)
		in.wide[free], r.wide.block, r.wide.hasRivals = r, block, false
		r.header.wideAt.Store(int64(block.Offset))
	}
	return nil
}

// findQuiet returns a wide ring that has carried a small part of what r has since its last claim.
func (in *Inbox) findQuiet(r *Receiver) (quiet *Receiver) {
	interval := lapsPerClaim * r.geometry.Wide
	for i, rival := range in.wide {
		if quiet == nil && r.wide.hasRivals && !rival.wide.returning && rival.bytes-r.wide.rivals[i] < interval/quietFactor {
			quiet = rival
		}
		r.wide.rivals[i] = rival.bytes
	}
	r.wide.nextClaim, r.wide.hasRivals = r.bytes+interval, true
	if quiet != nil {
		r.wide.nextClaim, r.wide.hasRivals = r.bytes, false // the area will soon be free
		quiet.wide.returning = true
		quiet.header.wideAt.Store(0)
	}
	return quiet
}

// Narrow leaves the wide area. The sender must then tell the receiver, in a packet, to call Reclaim.
func (s *Sender) Narrow() {
	if s.area == wideArea {
		mem.Unmap(s.data, int(s.geometry.Wide))
		s.moveTo(narrowArea, 0)
		s.refresh()
	}
}

// Reclaim frees the wide area of a ring, if it has one. Its sender must have left that.
func (in *Inbox) Reclaim(r *Receiver) {
	if i := slices.Index(in.wide[:], r); i >= 0 {
		r.moveTo(narrowArea, 0)
		in.segment.Free(r.wide.block)
		in.wide[i], r.wide = nil, wideState{nextClaim: r.bytes + lapsPerClaim*r.geometry.Wide}
	}
}

func (s *Sender) widen(offset int) {
	if block, errno := s.segment.Map(offset, int(s.geometry.Wide)); errno == 0 {
		populate(block)
		s.moveTo(wideArea, block.Addr)
	}
}

func (r *ring) moveTo(a area, wideData mem.Addr) {
	if r.data, r.dataSize, r.area = wideData, r.geometry.Wide, a; a == narrowArea {
		r.data, r.dataSize = r.cells.Add(int(r.geometry.Cells)*mem.CacheLine), r.geometry.Bytes
	}
}

// populate takes all of a block's page faults in one call. Kernels before 5.14 take them later.
func populate(b Block) { _ = advise(b.Addr, b.Size, unix.MADV_POPULATE_WRITE) }
