package board

import (
	"cmp"
	"slices"
	"testing"

	"gompi/internal/mem"
)

func TestBuffersDoNotOverlap(t *testing.T) {
	for _, ranks := range []int{2, 3, 8, 33} {
		for _, area := range []int{64 << 10, 2 << 20} {
			s := exchangeAt(prefetchSpan, ranks, area)
			spans := [][2]mem.Addr{{s.cells[0], s.cells[0] + prefetchSpan}, {s.cells[1], s.cells[1] + prefetchSpan}, {s.end(), s.end()}}
			for size := 1 << smallestClassBits; size <= s.largest; size *= 2 {
				for pair := range ranks * ranks {
					if writer, reader := pair/ranks, pair%ranks; writer != reader {
						at := s.buffer(writer, reader, size)
						spans = append(spans, [2]mem.Addr{at, at.Add(max(size, prefetchSpan))})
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

func TestARankWritesTheBufferThatItReadLast(t *testing.T) {
	s := exchangeAt(0, 3, 2<<20)
	read := s.buffer(2, 0, 20_000)
	s.begin(0, 0, true)
	s.note(3000)
	if s.begin(0, 0, true); s.buffer(0, 2, 30_000) != read {
		t.Error("a call of another size in between moved the buffer")
	}
}
