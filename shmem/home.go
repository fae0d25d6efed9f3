package shmem

import "math/bits"

// A Home spreads members that outnumber their CPUs evenly over them, neighbours together, without
// binding them. The kernel is slow to balance processes that only yield, and knows nothing of who
// talks to whom. It stays free to move a member when others sleep.
//
// The zero Home does nothing.
type Home struct {
	segment    *Segment
	allowed    cpuMask
	cpu        int
	first, end int
}

// HomeOf returns a member's homing. There is none unless all members have the same CPUs, and too few.
func (s *Segment) HomeOf(member int) Home {
	allowed := s.cards[member].CPUs
	var cpus []int
	for i, word := range allowed {
		for ; word != 0; word &= word - 1 {
			cpus = append(cpus, 64*i+bits.TrailingZeros64(word))
		}
	}
	if len(cpus) < 2 || len(cpus) >= s.Members() || s.Throttled() {
		return Home{}
	}
	for i := range s.cards {
		if s.cards[i].CPUs != allowed {
			return Home{}
		}
	}
	n, share := s.Members(), member*len(cpus)/s.Members()
	firstOf := func(share int) int { return (share*n + len(cpus) - 1) / len(cpus) }
	return Home{s, allowed, cpus[share], firstOf(share), firstOf(share + 1)}
}

// Sharers returns the members that have this home, its owner among them: first, and those below end.
func (h *Home) Sharers() (first, end int) { return h.first, h.end }

// Return moves the calling thread to the member's CPU, if all members want to run. It leaves alone a
// thread whose affinity the program has changed.
func (h *Home) Return() {
	if h.segment == nil || currentCPU() == h.cpu {
		return
	}
	for member := range h.segment.Members() {
		if p := h.segment.controlBlock(member); p.wakeWord.Armed() || p.done.Load() {
			return
		}
	}
	var home cpuMask
	if home[h.cpu/64] = 1 << (h.cpu % 64); affinity() == h.allowed && setAffinity(&home) {
		setAffinity(&h.allowed)
	}
}
