package shmem

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"

	"golang.org/x/sys/unix"

	"gompi/internal/mem"
	"gompi/internal/mem/memtest"
)

// A testMover does in Go what C does, but keeps a range for each page.
type testMover struct {
	*Space
	t     *testing.T
	moves int
}

func adopting(t *testing.T, s *Segment) *testMover {
	m := &testMover{Space: s.NewSpace(0, true), t: t}
	m.table, m.mover = new(table), m
	if errno := s.extend(int(m.base) + 1<<baseShift); errno != 0 {
		t.Fatal(errno)
	}
	return m
}

func (m *testMover) mapPage(page mem.Addr, flags, fd int) {
	_, _, errno := unix.RawSyscall6(unix.SYS_MMAP, uintptr(page), uintptr(mem.PageSize), unix.PROT_READ|unix.PROT_WRITE,
		uintptr(flags|unix.MAP_FIXED), uintptr(fd), uintptr(m.base)+uintptr(page))
	if errno != 0 {
		m.t.Fatal(errno)
	}
}

func (m *testMover) edit(change func([]adoptedRange) []adoptedRange) {
	ranges := change(slices.Clone(m.table.ranges[:m.table.count]))
	slices.SortFunc(ranges, func(a, b adoptedRange) int { return int(a.Start - b.Start) })
	m.table.count = int32(copy(m.table.ranges[:], ranges))
}

func (m *testMover) move(s span, _ bool) bool {
	m.moves++
	for page := s.Start; page < s.End; page = page.Add(mem.PageSize) {
		if m.table.has(page) {
			continue
		}
		if _, err := unix.Pwrite(m.segment.FD(), mem.Bytes(page, mem.PageSize), int64(m.base)+int64(page)); err != nil {
			m.t.Fatal(err)
		}
		m.mapPage(page, unix.MAP_SHARED, m.segment.FD())
		m.edit(func(ranges []adoptedRange) []adoptedRange {
			return append(ranges, adoptedRange{span: span{Start: page, End: page.Add(mem.PageSize)}, protection: unix.PROT_READ | unix.PROT_WRITE})
		})
	}
	return true
}

func (m *testMover) giveBack() {}

// release is a free and a malloc of the same pages, which become zeros.
func (m *testMover) release(s span) {
	for page := s.Start; page < s.End; page = page.Add(mem.PageSize) {
		m.mapPage(page, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS, -1)
	}
	m.edit(func(ranges []adoptedRange) []adoptedRange {
		return slices.DeleteFunc(ranges, func(r adoptedRange) bool { return r.Overlaps(s) })
	})
	m.table.releases.Add(1)
}

func TestOthersSeeOneContiguousBufferWhateverIsAdopted(t *testing.T) {
	s := newSegment(t, 2, tiny)
	owner, peer, r := adopting(t, s), s.NewSpace(1, true), rand.New(rand.NewPCG(3, 4))
	size := 48 * mem.PageSize
	memory, model := memtest.Alloc(t, size), make([]byte, size)
	type loan struct {
		span
		access Access
	}
	var loans []loan
	isLent := func(s span) bool { return slices.ContainsFunc(loans, func(l loan) bool { return l.Overlaps(s) }) }
	modelOf := func(s span) []byte { return model[s.Start-memory : s.End-memory] }
	scribble := func(at mem.Addr, s span) {
		copy(modelOf(s), bytes.Repeat([]byte{byte(r.Uint32())}, s.Size()))
		copy(mem.Bytes(at, s.Size()), modelOf(s))
	}
	shared := 0
	for range 6000 {
		start := r.IntN(size) &^ (r.IntN(2) * (mem.PageSize - 1))
		b := span{Start: memory.Add(start), End: memory.Add(start + 1 + r.IntN(min(size-start, 6*mem.PageSize)))}
		pages, access := span{Start: pageDown(b.Start), End: pageUp(b.End)}, Access(1+r.IntN(3))
		owner.demands, owner.spent = adoption{}.demands, 0 // no pauses
		switch action := r.IntN(8); {
		case action == 0 && !isLent(pages):
			owner.release(pages)
			clear(modelOf(pages))
		case action == 1: // as for a window
			owner.Reclaim(b.Start, owner.Lend(b.Start, b.Size()))
		case action < 6 && !isLent(b):
			scribble(b.Start, b)
			owner.have(span{Start: pageUp(b.Start), End: pageDown(b.End)}, atOnce)
			l, ok := owner.Share(b.Start, b.Size(), access)
			if !ok {
				continue
			}
			there, _ := peer.Attach(l, b.Size())
			if access == ReadWrite {
				scribble(b.Start, b)
				owner.Publish(b.Start, b.Size())
			}
			if access&Read != 0 && !bytes.Equal(mem.Bytes(there, b.Size()), modelOf(b)) {
				t.Fatalf("the other member reads wrong bytes in %x", b)
			}
			if access&Write != 0 {
				scribble(there, b)
			}
			loans, shared = append(loans, loan{b, access}), shared+1
		case len(loans) > 0:
			l := loans[0]
			if first := r.IntN(l.Size()); l.access&Write != 0 {
				owner.Collect(l.Start.Add(first), l.Size()-first)
				owner.Collect(l.Start, first)
			}
			owner.Unshare(l.Start, l.Size(), l.access)
			if loans = loans[1:]; !bytes.Equal(mem.Bytes(l.Start, l.Size()), modelOf(l.span)) {
				t.Fatalf("the owner has wrong bytes in %x", l.span)
			}
		}
		if len(loans) == 0 && (!bytes.Equal(mem.Bytes(memory, size), model) || owner.loans != 0) {
			t.Fatalf("a neighbour of a buffer has changed, or %d loans are left", owner.loans)
		}
	}
	if shared < 500 {
		t.Errorf("only %d buffers were shared", shared)
	}
}

func TestABufferIsAdoptedAfterSomeUsesAndThenItsPartsAre(t *testing.T) {
	const size = 1 << 20
	owner, buffer := adopting(t, newSegment(t, 1, tiny)), memtest.Alloc(t, 2*size)
	uses := func(addr mem.Addr, size int) (n int) {
		for ok := false; !ok && n < 100; n++ {
			_, ok = owner.Share(addr, size, Read)
		}
		return n
	}
	if n := uses(buffer, size); n != usesToAdopt+1 {
		t.Errorf("adopted at use %d", n)
	}
	if part, shifted := uses(buffer.Add(5000), size/2), uses(buffer.Add(3*mem.PageSize), size); part != 1 || shifted != 1 || owner.moves != 2 {
		t.Errorf("a part was shared at use %d and a shifted buffer at use %d, after %d moves", part, shifted, owner.moves)
	}
}

func TestMemoryThatIsFreedAgainAndAgainIsSeldomAdopted(t *testing.T) {
	const size, rounds = 1 << 16, 200
	owner, buffer := adopting(t, newSegment(t, 1, tiny)), memtest.Alloc(t, size)
	pages := span{Start: buffer, End: buffer.Add(size)}
	var d demand
	for range rounds {
		if owner.spent = 0; owner.attempt(&d, pages, atOnce) {
			owner.release(pages)
		}
		if d.doublings == maxDoublingsFreed {
			break
		}
		d.notBefore = 1 // as if the pause had passed
	}
	if owner.moves != maxDoublingsFreed+1 {
		t.Errorf("the pause was longest after %d moves", owner.moves)
	}
	if d.notBefore = 1 << 62; owner.attempt(&d, pages, atOnce) {
		t.Error("the pause was not kept")
	}
}

type refusingMover struct{ asked bool }

func (m *refusingMover) move(span, bool) bool { m.asked = true; return false }
func (*refusingMover) giveBack()              {}

func TestAWindowOverTheAddressSpaceIsRefusedUnexamined(t *testing.T) {
	space, mover := newSegment(t, 2, tiny).NewSpace(0, true), &refusingMover{}
	space.table, space.mover = new(table), mover
	if space.Lend(0, 1<<46) != 0 || mover.asked {
		t.Error("64 TiB were considered for adoption")
	}
}
