package shmem

import (
	"math/bits"
	"slices"
)

// A Home is the CPU on which a member of an oversubscribed host should run. Homes spread the
// members evenly over the CPUs, with neighbouring ranks together. The kernel does that badly: it is
// slow to balance processes that only yield, and does not know who talks to whom. A member is not
// bound to its home, so the kernel can still move it when others sleep.
//
// The zero Home does nothing.
type Home struct {
	segment    *Segment
	allowed    cpuMask
	cpu        int
	first, end int
}

// HomeOf returns a member's home. There is none unless all members have the same CPUs, and
// outnumber them.
func (s *Segment) HomeOf(member int) Home {
	allowed := s.cards[member].CPUs
	var cpus []int
	for i, word := range allowed {
		for ; word != 0; word &= word - 1 {
			cpus = append(cpus, 64*i+bits.TrailingZeros64(word))
		}
	}
	differs := func(c Card) bool { return c.CPUs != allowed }
	if len(cpus) < 2 || len(cpus) >= s.Members() || s.Throttled() || slices.ContainsFunc(s.cards, differs) {
		return Home{}
	}
	n, share := s.Members(), member*len(cpus)/s.Members()
	firstOf := func(share int) int { return (share*n + len(cpus) - 1) / len(cpus) }
	return Home{s, allowed, cpus[share], firstOf(share), firstOf(share + 1)}
}

// Sharers returns the members that have this home, including its owner: those from first up to
// end-1.
func (h *Home) Sharers() (first, end int) { return h.first, h.end }

// Return moves the calling thread to its home CPU, unless some member sleeps or has finished. It
// leaves alone a thread whose affinity the program has changed.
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
