package datatype

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"testing"

	"gompi/internal/mem"
)

func expect[T comparable](what string, got, want T) error {
	if got != want {
		return fmt.Errorf("%s is %v, want %v", what, got, want)
	}
	return nil
}

func both(a, b int) [2]int { return [2]int{a, b} }

func TestBoundsMatchTheTypeMap(t *testing.T) {
	eachSample(t, 4000, func(_ generator, s sample, count int, all typeMap) error {
		monotonic := slices.IsSortedFunc(s.model.elements, func(a, b placed) int { return a.at - b.at })
		ascending := true
		for i := 1; i < len(all.elements); i++ {
			before := all.elements[i-1]
			ascending = ascending && all.elements[i].at >= before.at+before.scalar.Size()
		}
		return errors.Join(
			expect("size", s.Size(), len(s.model.offsets())),
			expect("lb and extent", both(s.LB(), s.Extent()), both(s.model.bounds())),
			expect("true lb and extent", both(s.TrueLB(), s.TrueExtent()), both(s.model.trueBounds())),
			expect("span", both(s.Span(count)), both(all.trueBounds())),
			expect("monotonic", s.Monotonic(), monotonic),
			expect("ascending", count == 0 || s.Ascending(count), ascending))
	})
}

func TestRunsMatchTheTypeMap(t *testing.T) {
	eachSample(t, 3000, func(g generator, s sample, count int, all typeMap) error {
		want, buffer := all.offsets(), Buffer{0, count, s.Type}
		adjacent := true
		for i := range want {
			adjacent = adjacent && want[i] == want[0]+i
		}
		if _, contiguous := buffer.Contiguous(); contiguous != adjacent {
			return expect("contiguous", contiguous, adjacent)
		}
		var c Cursor
		c.Reset(buffer)
		for _, start := range []int{0, g.between(0, len(want)), len(want)} {
			c.Seek(start)
			got := slices.Clone(want[:start])
			for c.Remaining() > 0 {
				limit, b := g.between(1, 200), Blocks{Count: 1}
				if g.IntN(2) == 0 {
					b = c.NextStrided(limit)
				} else {
					b.Addr, b.Size = c.Next(limit)
				}
				for i := range b.Count * b.Size {
					got = append(got, int(b.Addr)+i/b.Size*b.Stride+i%b.Size)
				}
				if b.Size == 0 || b.Count*b.Size > limit || c.Offset() != len(got) {
					return fmt.Errorf("%+v for a limit of %d leaves the offset at %d", b, limit, c.Offset())
				}
			}
			if _, n := c.Next(1); n != 0 || !slices.Equal(got, want) {
				return fmt.Errorf("from %d the bytes are %v and %d more, want %v", start, got, n, want)
			}
		}
		return nil
	})
}

// An area is random memory that holds a type map, with a margin on both sides.
type area struct {
	origin mem.Addr
	bytes  []byte
	shift  int // the index of displacement 0
}

func newArea(g generator, low, length int) area {
	const margin = 64
	start, errno := mem.Map(length + 2*margin)
	if errno != 0 {
		panic(errno)
	}
	a := area{start.Add(margin - low), mem.Bytes(start, length+2*margin), margin - low}
	for i := range a.bytes {
		a.bytes[i] = byte(g.Uint32())
	}
	return a
}

func areaFor(g generator, m typeMap) area {
	low, length := m.trueBounds()
	return newArea(g, low, length)
}

func (a area) free() { mem.Unmap(a.origin.Add(-a.shift), len(a.bytes)) }

func (a area) gather(offsets []int) (data []byte) {
	for _, offset := range offsets {
		data = append(data, a.bytes[a.shift+offset])
	}
	return data
}

// scattered returns what the area would hold with data at the offsets.
func (a area) scattered(offsets []int, data []byte) []byte {
	result := slices.Clone(a.bytes)
	for i, offset := range offsets {
		result[a.shift+offset] = data[i]
	}
	return result
}

func overlapping(offsets []int) bool {
	return len(slices.Compact(slices.Sorted(slices.Values(offsets)))) < len(offsets)
}

// inPieces calls move for successive pieces of size bytes, which are tiny, middling or whole.
func (g generator) inPieces(size int, move func(at, n int)) {
	limit := []int{7, 300, 4 * size}[g.IntN(3)]
	for at := 0; at < size; {
		n := min(g.between(0, limit), size-at)
		move(at, n)
		at += n
	}
}

func TestPackAndUnpackInPieces(t *testing.T) {
	eachSample(t, 3000, func(g generator, s sample, count int, all typeMap) error {
		offsets, user := all.offsets(), areaFor(g, all)
		packed := newArea(g, 0, len(offsets))
		defer user.free()
		defer packed.free()

		var c Cursor
		if !overlapping(offsets) {
			want := user.scattered(offsets, packed.bytes[packed.shift:])
			c.Reset(Buffer{user.origin, count, s.Type})
			g.inPieces(len(offsets), func(at, n int) { c.Unpack(packed.origin.Add(at), n) })
			if !bytes.Equal(user.bytes, want) {
				return errors.New("unpacked wrongly")
			}
		}
		clear(packed.bytes)
		want := slices.Concat(packed.bytes[:packed.shift], user.gather(offsets), packed.bytes[:packed.shift])
		c.Reset(Buffer{user.origin, count, s.Type})
		g.inPieces(len(offsets), func(at, n int) { c.Pack(packed.origin.Add(at), n) })
		return expect("packed rightly", bytes.Equal(packed.bytes, want), true)
	})
}

func TestCopyBetweenTypes(t *testing.T) {
	eachSample(t, 3000, func(g generator, s sample, count int, all typeMap) error {
		other, otherCount, otherAll := s, count, all
		if g.IntN(3) > 0 {
			other, otherCount, otherAll = g.sample(2), g.count(), typeMap{}
			otherAll.place(other.model, 0, otherCount)
		}
		from, to := otherAll.offsets(), all.offsets()
		if overlapping(to) {
			return nil
		}
		src, dst := areaFor(g, otherAll), areaFor(g, all)
		defer src.free()
		defer dst.free()
		n := max(min(len(from), len(to))-g.IntN(2)*g.IntN(9), 0)
		want := dst.scattered(to[:n], src.gather(from))
		Copy(Buffer{dst.origin, count, s.Type}, Buffer{src.origin, otherCount, other.Type}, n)
		return expect("copied rightly from "+other.story, bytes.Equal(dst.bytes, want), true)
	})
}

func TestSignatureMatchesTheTypeMap(t *testing.T) {
	eachSample(t, 2000, func(g generator, s sample, count int, all typeMap) error {
		var got, want []*Type
		for scalar, n := range s.Scalars(count) {
			got = append(got, slices.Repeat([]*Type{scalar}, n)...)
		}
		for _, e := range all.elements {
			want = append(want, e.scalar)
		}
		if !slices.Equal(got, want) || len(want) == 0 {
			return expect("the same scalars", slices.Equal(got, want), true)
		}

		n := g.between(1, len(want))
		head := must(Struct(g.list(n, 1, 1), make([]int, n), want[:n]))
		size, _ := s.ElementsSize(n)
		elements, exact := s.Elements(head.Size())
		_, exactShort := s.Elements(head.Size() - 1)
		hash, _ := s.Hash(head.Size())
		wantHash, _ := head.Hash(head.Size())
		changed := slices.Clone(want[:n])
		changed[g.IntN(n)] = Float
		other := must(Struct(g.list(n, 1, 1), make([]int, n), changed))
		otherHash, _ := other.Hash(other.Size())
		return errors.Join(
			expect("the size of some elements", size, head.Size()),
			expect("the number of elements", elements, n),
			expect("exact", exact, true),
			expect("exact when a byte short", exactShort, want[n-1].Size() == 1),
			expect("hash", hash, wantHash),
			expect("another signature's hash is the same", otherHash.Exact == hash.Exact || otherHash.Storage == hash.Storage, false))
	})
}

func TestExternal32MatchesTheTypeMap(t *testing.T) {
	eachSample(t, 1000, func(g generator, s sample, count int, all typeMap) error {
		user, external := areaFor(g, all), newArea(g, 0, count*s.ExternalSize())
		defer user.free()
		defer external.free()
		var want, restored []byte
		for _, e := range all.elements {
			size := e.scalar.Format().Size()
			for number := range slices.Chunk(user.gather(typeMap{elements: []placed{e}}.offsets()), size) {
				if e.scalar == Long {
					copy(number[4:], bytes.Repeat([]byte{byte(int8(number[3]) >> 7)}, 4))
					size = 4
				}
				restored = append(restored, number...)
				slices.Reverse(number[:size])
				want = append(want, number[:size]...)
			}
		}
		buffer := Buffer{user.origin, count, s.Type}
		buffer.PackExternal(external.origin)
		if got := mem.Bytes(external.origin, count*s.ExternalSize()); !bytes.Equal(got, want) {
			return fmt.Errorf("packed %x, want %x", got, want)
		}
		if overlapping(all.offsets()) {
			return nil
		}
		clear(user.bytes)
		want = user.scattered(all.offsets(), restored)
		buffer.UnpackExternal(external.origin)
		return expect("unpacked rightly", bytes.Equal(user.bytes, want), true)
	})
}
