package shmem

import (
	"runtime"
	"slices"
	"testing"

	"gompi/shmem/topology"
)

func homesOf(t *testing.T, members int, change func(cards []Card)) (cpus []int) {
	t.Helper()
	s := newSegment(t, members, tiny)
	for i := range s.cards {
		s.cards[i] = NewCard(i, topology.Place{}, topology.Set{2, 5, 70})
	}
	change(s.cards)
	for member := range members {
		if h := s.HomeOf(member); h.segment != nil {
			cpus = append(cpus, h.cpu)
			for other := range members {
				if first, end := h.Sharers(); (first <= other && other < end) != (s.HomeOf(other).cpu == h.cpu) {
					t.Errorf("the mates of member %d are from %d to %d, which is wrong about %d", member, first, end, other)
				}
			}
		}
	}
	return cpus
}

func TestNeighboursShareAHome(t *testing.T) {
	if got, want := homesOf(t, 7, func([]Card) {}), []int{2, 2, 2, 5, 5, 70, 70}; !slices.Equal(got, want) {
		t.Errorf("the homes are %v, want %v", got, want)
	}
}

func TestOnlyOversubscribedUnboundMembersHaveHomes(t *testing.T) {
	for name, cpus := range map[string][]int{
		"a CPU each": homesOf(t, 3, func([]Card) {}),
		"one bound":  homesOf(t, 7, func(cards []Card) { cards[4].CPUs = cpuMask{1 << 5} }),
		"a quota":    homesOf(t, 7, func(cards []Card) { cards[0].Quota = 2 }),
	} {
		if cpus != nil {
			t.Errorf("with %s, the homes are %v", name, cpus)
		}
	}
}

func TestReturningLeavesTheAffinityAsItWas(t *testing.T) {
	runtime.LockOSThread() // for good: the thread ends with the test, whatever its affinity
	allowed, before := topology.Allowed(), affinity()
	s := newSegment(t, len(allowed)+1, tiny)
	for member := range s.Members() {
		h := s.HomeOf(member)
		if h.Return(); affinity() != before {
			t.Fatalf("member %d has the CPUs %x, and had %x", member, affinity(), before)
		}
	}
	if err := topology.Bind(allowed[:1]); err != nil {
		t.Fatal(err)
	}
	h := s.HomeOf(s.Members() - 1)
	if h.Return(); currentCPU() != allowed[0] || !slices.Equal(topology.Allowed(), allowed[:1]) {
		t.Errorf("a thread that the program bound to CPU %d is on %d, with the CPUs %v", allowed[0], currentCPU(), topology.Allowed())
	}
}
