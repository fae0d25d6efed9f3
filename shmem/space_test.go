package shmem

import (
	"math/rand/v2"
	"slices"
	"testing"

	"gompi/internal/mem"
	"gompi/internal/mem/memtest"
)

func TestBlocksAreZeroedDisjointAndReachedByOthers(t *testing.T) {
	s := newSegment(t, 2, tiny)
	spaces := []*Space{s.NewSpace(0, true), s.NewSpace(1, true)}
	type block struct {
		owner, size int
		addr        mem.Addr
		mark        byte
	}
	var live []block
	r := rand.New(rand.NewPCG(1, 2))
	for i := range 2000 {
		b := block{owner: r.IntN(2), size: 1 + r.IntN(1<<r.IntN(23)), mark: byte(i) | 1}
		if b.addr, _ = spaces[b.owner].Alloc(b.size); b.addr == 0 {
			t.Fatalf("cannot allocate %d bytes", b.size)
		}
		bytes := mem.Bytes(b.addr, b.size)
		if bytes[0]|bytes[b.size-1] != 0 {
			t.Fatal("a new block is not zeroed")
		}
		bytes[0], bytes[b.size-1] = b.mark, b.mark
		for live = append(live, b); len(live) > r.IntN(100); {
			i := r.IntN(len(live))
			b := live[i]
			for _, offset := range []int{0, b.size - 1} {
				l, shared := spaces[b.owner].Share(b.addr.Add(offset), 1, Read)
				if there, ok := spaces[1-b.owner].Attach(l, 1); !shared || !ok || *mem.At[byte](there) != b.mark {
					t.Fatalf("the other member does not see byte %d of %d", offset, b.size)
				}
				spaces[b.owner].Unshare(b.addr.Add(offset), 1, Read)
			}
			spaces[b.owner].Free(b.addr, b.size)
			live = slices.Delete(live, i, i+1)
		}
	}
	if heap := int(s.header.heapEnd.Load()) - s.size; heap > 100<<20 {
		t.Errorf("the heap has grown to %d bytes, so freed offsets are not used again", heap)
	}
}

func TestPrivateMemoryIsNotShared(t *testing.T) {
	for _, space := range []*Space{nil, newSegment(t, 1, tiny).NewSpace(0, true)} {
		if _, shared := space.Share(memtest.Alloc(t, 1<<16), 1<<16, ReadWrite); shared {
			t.Error("private memory was shared")
		}
	}
}

func TestViewsGrowWithTheLogarithmOfTheHeap(t *testing.T) {
	space := newSegment(t, 1, tiny).NewSpace(0, true)
	for range 50000 {
		if _, errno := space.Alloc(132 << 10); errno != 0 {
			t.Fatal(errno)
		}
	}
	if views := len(space.byAddress); views > 200 {
		t.Errorf("%d views", views)
	}
}
