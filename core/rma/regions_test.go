package rma

import (
	"math/rand/v2"
	"testing"

	"gompi/internal/mem"
)

func TestRegionsAgreeWithAMapOfEveryByte(t *testing.T) {
	const size = 20000
	var rs regions
	var owners [size + 16]mem.Addr // the start of each byte's region, or 0
	r := rand.New(rand.NewPCG(5, 6))
	for step := range 40000 {
		addr, length := mem.Addr(1+r.IntN(size)), 1+r.IntN(8)
		var want mem.Addr
		for i := length - 1; i >= 0; i-- {
			if owners[addr.Add(i)] != 0 {
				want = owners[addr.Add(i)]
			}
		}
		switch got := rs.overlap(addr, length); {
		case (got == nil) != (want == 0) || got != nil && got.start != want:
			t.Fatalf("%d bytes at %d overlap %v, want the region at %d", length, addr, got, want)
		case got == nil && step < 30000:
			rs.add(knownRegion{region: region{start: addr, size: length}})
			for i := range length {
				owners[addr.Add(i)] = addr
			}
		case got != nil && r.IntN(30000) < step:
			clear(owners[got.start:got.end()])
			rs.remove(got.start)
		}
	}
	left := rs.count
	for found := range rs.within(0, ^mem.Addr(0)) {
		rs.remove(found.start)
		left--
	}
	if left != 0 || len(rs.runs) != 0 {
		t.Errorf("%d regions and %d runs are left", left, len(rs.runs))
	}
}
