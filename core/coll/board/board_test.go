package board

import (
	"testing"

	"gompi/core/coll/tree"
	"gompi/internal/mem"
)

func TestSlotsKeepToCacheLines(t *testing.T) {
	if mem.SizeOf[cell]() != mem.CacheLine || mem.SizeOf[slot]()%mem.CacheLine != 0 || tree.Height(MaxRanks) != boardHeight {
		t.Errorf("a cell has %d bytes and a slot %d", mem.SizeOf[cell](), mem.SizeOf[slot]())
	}
}
