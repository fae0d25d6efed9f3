package door

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestMapAgreesWithTheBuiltInOne(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, n := range []int{1, 24, 3000} {
		keys := make([]uint64, n) // the first stays 0
		for i := range keys[1:] {
			keys[i+1] = random.Uint64()
		}
		var m Map[uint64, int]
		oracle := map[uint64]int{}
		for step := 1; step < 100_000; step++ {
			key := keys[random.IntN(n)]
			if got, found := m.Get(key); got != oracle[key] || found != (got != 0) {
				t.Fatalf("step %d: %#x has %d, want %d", step, key, got, oracle[key])
			}
			if random.IntN(2) == 0 {
				m.Set(key, step)
				oracle[key] = step
				continue
			}
			if found := m.Delete(key); found != (oracle[key] != 0) {
				t.Fatalf("step %d: deleting %#x gave %t", step, key, found)
			}
			delete(oracle, key)
		}
		if got, want := slices.Sorted(m.Values()), slices.Sorted(maps.Values(oracle)); !slices.Equal(got, want) || m.n != len(want) {
			t.Errorf("got %d values: %v, want %v", m.n, got, want)
		}
	}
}
