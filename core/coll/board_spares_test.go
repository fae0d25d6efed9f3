package coll

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"gompi/internal/mem"
)

func TestSlotsDoNotOverlap(t *testing.T) {
	for _, ranks := range []int{2, 3, 8, 33} {
		for _, area := range []int{64 << 10, 2 << 20} {
			s := sparesAt(reach, ranks, area)
			spans := [][2]mem.Addr{{s.cells[0], s.cells[0] + reach}, {s.cells[1], s.cells[1] + reach}, {s.end(), s.end()}}
			for size := 1 << leastSpareBits; size <= s.largest; size *= 2 {
				for pair := range ranks * ranks {
					if writer, reader := pair/ranks, pair%ranks; writer != reader {
						at := s.slot(writer, reader, size)
						spans = append(spans, [2]mem.Addr{at, at.Add(max(size, reach))})
					}
				}
			}
			slices.SortFunc(spans, func(a, b [2]mem.Addr) int { return cmp.Compare(a[0], b[0]) })
			for i, span := range spans[1:] {
				if span[0] < spans[i][1] || span[1] > s.end() {
					t.Fatalf("%d ranks: %#x overlaps %#x or the end, %#x", ranks, span, spans[i], s.end())
				}
			}
		}
	}
}

func TestARankWritesTheSlotThatItReadLast(t *testing.T) {
	s := sparesAt(0, 3, 2<<20)
	read := s.slot(2, 0, 20_000)
	s.settle()
	s.note(3000)
	if s.settle(); s.slot(0, 2, 30_000) != read {
		t.Error("a call of another size in between moved the slot")
	}
}

// Sizes and kinds change at every call, so slots change hands while other ranks run ahead.
func TestMutualCallsAmongOthers(t *testing.T) {
	tries := []func(*member, trial){tryAlltoall, tryAlltoall, tryAllgather, tryReduction, tryBcast,
		func(m *member, _ trial) { m.check(m.Barrier()) }}
	for _, ranks := range []int{2, 3} {
		for _, chunk := range []string{"1K", "32K"} {
			t.Run(fmt.Sprint(ranks, "/", chunk), func(t *testing.T) {
				runTeam(t, oneCache.job(ranks, env{"BOARD_AFTER": "0", "CHUNK": chunk}), func(m *member) {
					random := rand.New(rand.NewPCG(3, uint64(ranks)))
					for range 1500 {
						c := drawTrial(random, ranks)
						m.used, c.planned = 0, false
						tries[random.IntN(len(tries))](m, c)
					}
				})
			})
		}
	}
}
