package shmem

import (
	"math/bits"
	"math/rand/v2"
	"os"

	"gompi/internal/mem"
	"gompi/shmem/topology"
)

// A Card is a process's business card: what it tells the other members about itself at start-up. It
// never changes.
type Card struct {
	Secret   uint64 // a random number that the process also keeps at the address SecretAt; see Remote
	SecretAt uint64
	PID      int32
	Rank     int32
	Quota    float64 // the control group's CPU quota, in CPUs, or 0; only the first member's is used
	Place    topology.Place
	CPUs     cpuMask // the affinity, with CPUs past 1023 folded onto the first ones
}

type cpuMask [16]uint64

var secret = rand.Uint64()

// NewCard describes the calling process.
func NewCard(rank int, place topology.Place, cpus topology.Set) Card {
	c := Card{Secret: secret, SecretAt: uint64(mem.Of(&secret)), PID: int32(os.Getpid()), Rank: int32(rank), Place: place}
	for _, cpu := range cpus {
		c.CPUs[cpu/64%len(c.CPUs)] |= 1 << (cpu % 64)
	}
	return c
}

// throttled reports whether the processes would exceed their CPU quota if all of them ran.
func throttled(cards []Card) bool { return cards[0].Quota > 0 && float64(len(cards)) > cards[0].Quota }

// oversubscribed reports whether the processes outnumber the CPUs that they may use between them.
func oversubscribed(cards []Card) bool { return len(cards) > countCPUs(cards) || throttled(cards) }

// CPUsEach returns a member's even share of the CPUs that the members may use, which is at least 1.
func (s *Segment) CPUsEach() int { return max(countCPUs(s.cards)/s.Members(), 1) }

func countCPUs(cards []Card) (cpus int) {
	for word := range len(Card{}.CPUs) {
		var union uint64
		for i := range cards {
			union |= cards[i].CPUs[word]
		}
		cpus += bits.OnesCount64(union)
	}
	return cpus
}
