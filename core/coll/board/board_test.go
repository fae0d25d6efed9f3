package board

import (
	"testing"

	"gompi/core/coll/tree"
	"gompi/internal/mem"
)

func TestSlotsKeepToCacheLines(t *testing.T) {
	if mem.SizeOf[cell]() != mem.CacheLine || mem.SizeOf[slot]()%mem.CacheLine != 0 || tree.Height(MaxRanks) >= foldDepth {
		t.Errorf("a cell has %d bytes and a slot %d", mem.SizeOf[cell](), mem.SizeOf[slot]())
	}
}

func TestEveryByteOfAPassHasOneOwner(t *testing.T) {
	for _, size := range []int{1, 24, 100, 960, 5000} {
		for n := 1; n < 50; n++ {
			d, at := divide(size, 24), 0
			for i := range n {
				lo, hi := d.slice(i, n)
				if lo != at || lo < hi && (d.owner(lo, n) != i || d.owner(hi-1, n) != i) {
					t.Fatalf("slice %d of %d, of %d bytes, is from %d to %d", i, n, size, lo, hi)
				}
				at = hi
			}
			if at != size {
				t.Fatalf("%d slices of %d bytes end at %d", n, size, at)
			}
		}
	}
}
