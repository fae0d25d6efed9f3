package rma

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"gompi/core/comm"
	"gompi/core/errs"
	"gompi/core/info"
	"gompi/internal/mem"
)

func TestBlocksAreAlignedSharedAndDisjoint(t *testing.T) {
	runRanks(t, jobs["alone"], func(s *Service, _ *comm.Comm) {
		m, r := &s.heap, rand.New(rand.NewPCG(2, 3))
		var live [][]byte // each filled with the low byte of its length
		for range 1000 {
			size, alignment := 1+r.IntN(1<<r.IntN(19)), 1<<r.IntN(15)
			addr := must(m.alloc(size, info.Of(alignmentHint, strconv.Itoa(alignment))))
			if int(addr)%max(alignment, mem.CacheLine) != 0 || m.space.Locate(addr, size) == 0 {
				t.Errorf("%d bytes aligned to %d are at %#x", size, alignment, addr)
			}
			live = append(live, mem.Bytes(addr, size))
			copy(mem.Bytes(addr, size), slices.Repeat([]byte{byte(size)}, size))
			for len(live) > r.IntN(200) {
				i := r.IntN(len(live))
				if block := live[i]; slices.Min(block) != byte(len(block)) || slices.Max(block) != byte(len(block)) {
					t.Errorf("a block of %d bytes was overwritten", len(block))
				}
				m.free(mem.Of(&live[i][0]))
				live = slices.Delete(live, i, i+1)
			}
		}
		if _, err := m.alloc(8, info.Of(alignmentHint, "24")); errs.ClassOf(err) != errs.InfoValue {
			t.Errorf("an alignment of 24 gave %v", err)
		}
	})
}

func TestWindowsGiveTheirMemoryBack(t *testing.T) {
	runRanks(t, jobs["one host"], func(s *Service, world *comm.Comm) {
		for _, size := range []int{0, 100, 3 * smallLimit} {
			check(must(s.Allocate(world, size, 1, nil)).Free())
			check(must(s.AllocateShared(world, size, 1, nil)).Free())
		}
		if live := len(s.heap.live); live != 0 {
			t.Errorf("%d blocks are live", live)
		}
	})
}
