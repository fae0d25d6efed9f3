package shmem

import (
	"sync/atomic"

	"golang.org/x/sys/unix"

	"gompi/internal/mem"
	"gompi/shmem/procmem"
)

type span = procmem.Span

// A table lists the adopted pages of this process. It mirrors struct table of capi/c/adoption.h,
// which describes each field. Only C writes it, on any thread and at any time, under a sequence
// lock.
type table struct {
	version          atomic.Uint32
	count, markCount int32
	releases, advice atomic.Uint32
	marks            [32]mark
	ranges           [4096]adoptedRange
}

type mark struct {
	at    mem.Addr
	bytes uint64
}

type adoptedRange struct {
	span
	protection int32
	_          [2]bool
}

// intact reports whether the hooks in libc, which keep the table up to date, are still in place.
func (t *table) intact() bool {
	differences := uint64(0)
	for _, m := range t.marks[:t.markCount] {
		differences |= *mem.At[uint64](m.at) ^ m.bytes
	}
	return differences == 0
}

// gap returns the first run of pages in s that are not adopted, which is empty if all are. plain is
// false if an adopted page before the gap is not both readable and writable.
func (t *table) gap(s span) (gap span, plain bool) {
	for ; ; Yield() {
		version := t.version.Load()
		if gap, plain = t.findGap(s); version&1 == 0 && version == t.version.Load() {
			return gap, plain
		}
	}
}

func (t *table) findGap(s span) (gap span, plain bool) {
	ranges := t.ranges[:t.count]
	low, high := 0, len(ranges)
	for low < high {
		if middle := (low + high) / 2; ranges[middle].End > s.Start {
			high = middle
		} else {
			low = middle + 1
		}
	}
	plain = true
	for ; low < len(ranges) && s.Start < s.End; low++ {
		r := &ranges[low]
		if r.Start > s.Start {
			s.End = min(s.End, r.Start)
			break
		}
		s.Start, plain = min(r.End, s.End), plain && r.protection == unix.PROT_READ|unix.PROT_WRITE
	}
	return s, plain
}

// has reports whether the page that holds an address is adopted.
func (t *table) has(addr mem.Addr) bool {
	gap, _ := t.gap(span{Start: addr, End: addr + 1})
	return gap.Size() == 0
}

// missing returns how many bytes of s are not adopted, and whether all the others are plain.
func (t *table) missing(s span) (bytes int, plain bool) {
	for plain = true; s.Start < s.End; {
		gap, plainBefore := t.gap(s)
		bytes, plain, s.Start = bytes+gap.Size(), plain && plainBefore, gap.End
	}
	return bytes, plain
}

// total returns about how many bytes are adopted.
func (t *table) total() (bytes int) {
	for i := range t.count {
		bytes += t.ranges[i].Size()
	}
	return bytes
}
