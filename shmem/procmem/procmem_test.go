package procmem

import (
	"testing"

	"golang.org/x/sys/unix"

	"gompi/internal/mem"
	"gompi/internal/mem/memtest"
)

func TestOnlyPagesWithinAChunkAreMallocs(t *testing.T) {
	const pages = 1000
	base := memtest.Alloc(t, pages*mem.PageSize)
	at := func(from, to int) Span { return Span{base.Add(from * mem.PageSize), base.Add(to * mem.PageSize)} }
	header := func(s Span) { mem.Slice[int](s.Start, 2)[1] = s.Size() | 2 }
	header(at(10, 700))
	header(at(300, 301)) // data that look like one
	header(at(800, 2*pages))
	for s, want := range map[Span]bool{
		at(10, 11): true, at(650, 700): true, at(300, 400): true,
		at(0, 5): false, at(9, 11): false, at(650, 701): false, at(700, 710): false, at(810, 820): false,
	} {
		if IsMallocs(s, at(0, pages)) != want {
			t.Errorf("pages %d to %d: want %v", int(s.Start-base)/mem.PageSize, int(s.End-base)/mem.PageSize, want)
		}
	}
}

func TestTheSearchForAChunkIsBounded(t *testing.T) {
	reach := batch * maxBatches * mem.PageSize
	memory, err := unix.Mmap(-1, 0, 4*reach, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS|unix.MAP_NORESERVE)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = unix.Munmap(memory) })
	base := mem.Of(&memory[0])
	all := Span{base, base.Add(4 * reach)}
	last, far := Span{all.End.Add(-mem.PageSize), all.End}, base.Add(2*reach)
	header := func(s Span) { mem.Slice[int](s.Start, 2)[1] = s.Size() | 2 }
	if header(Span{far, all.End}); IsMallocs(last, all) {
		t.Error("the search went far from both the pages and the start of the memory")
	}
	if header(Span{base.Add(mem.PageSize), far}); !IsMallocs(last, all) {
		t.Error("the end of a long chunk was not found by way of the chunk before it")
	}
}

func TestWatchersAreKnownByTheirMappings(t *testing.T) {
	for name, want := range map[string]bool{
		"/dev/nvidiactl": true, "/dev/infiniband/uverbs0": true, "anon_inode:[io_uring]": true, "/[aio] (deleted)": true,
		"/usr/libexec/valgrind/vgpreload_core-amd64-linux.so": true, "/dev/shm/a b": false, "/dev/zero (deleted)": false, "": false,
	} {
		m, ok := parseMapping("7f00-8f00 rw-s 1000 00:05 12     " + name + "\n")
		if !ok || m != (Mapping{Span{0x7f00, 0x8f00}, "rw-s", 0x1000, "00:05 12", name}) || isOfWatcher(m) != want {
			t.Errorf("%q gave %v", name, m)
		}
	}
}

func FuzzParseMapping(f *testing.F) {
	f.Add("7f00-8f00 rw-p 0 00:00 0 [heap]\n")
	f.Fuzz(func(_ *testing.T, line string) { parseMapping(line) })
}
