package shmem

import (
	"github.com/klauspost/cpuid/v2"

	"gompi/internal/mem"
)

const (
	// vectorFrom is the size from which a vector loop beats Go's copy, whose rep movsb is slow on
	// lines that another core holds.
	vectorFrom = 512
	// streamFrom is the shortest copy that repays the fence after streaming (non-temporal) stores.
	streamFrom = 512
	// longFrom separates the copies whose time is mostly that fence from longer ones. Each kind is
	// timed apart.
	longFrom = 4 << 10

	// One copy in copiesPerSample is timed, and one sample in samplesPerTrial tries the other kind
	// of store.
	copiesPerSample = 48
	samplesPerTrial = 8
)

// Copy moves n bytes that another core wrote. The ranges must not overlap.
func Copy(dst, src mem.Addr, n int) { CopyPart(dst, src, n, 0, 0) }

// CopyPart is Copy for one part of a transfer of total bytes. then is the source of the next part,
// to prefetch, or 0. If the total would not stay in the cache anyway, the stores bypass it, which
// saves reading the destination.
func CopyPart(dst, src mem.Addr, n, total int, then mem.Addr) {
	if then == 0 {
		then = src
	}
	switch {
	case n < vectorFrom || !haveVectorCopy:
		mem.Copy(dst, src, n)
	case total < passFrom:
		copyFetching(dst, src, n, then)
	default:
		copyPassing(dst, src, n, then)
	}
}

// passFrom is the total from which stores bypass the cache. It is a quarter of the L3 cache, since
// two ranks each hold the data and have other things there too.
var passFrom = max(cpuid.CPU.Cache.L3, 16<<20) / 4

// Prefetch brings n bytes that another core wrote into this core's cache, for code that would
// otherwise wait for them a few lines at a time.
func Prefetch(at mem.Addr, n int) {
	if n >= vectorFrom {
		prefetchAll(at, n)
	}
}

// CopyOwned moves n bytes to lines that this core already owns. The ranges must not overlap.
func CopyOwned(dst, src mem.Addr, n int) {
	if n >= vectorFrom && haveVectorCopy {
		copyCached(dst, src, n)
	} else {
		mem.Copy(dst, src, n)
	}
}

// A Writer copies into memory that another core will read, by the better of two kinds of store.
//
// Between cores that share a cache, ordinary stores are twice as fast as streaming ones, which go
// to main memory. Between cores that do not, they are several times slower, as each line must be
// taken from the reader's cache first. The topology cannot tell which case this is: ranks may be
// unbound, and a hypervisor moves virtual CPUs between caches at will. So a Writer times a few of
// its copies, and now and then tries the other kind. The zero Writer is ready to use.
type Writer struct{ short, long chooser }

type chooser struct {
	copies    uint
	streaming bool
	cost      [2]int // cycles for a KiB: of ordinary stores, of streaming ones
}

// Copy moves n bytes to dst, which must start a cache line if n is streamFrom or more.
func (w *Writer) Copy(dst, src mem.Addr, n int) {
	if n < streamFrom || !haveVectorCopy {
		mem.Copy(dst, src, n)
	} else if n < longFrom {
		w.short.copy(dst, src, n)
	} else {
		w.long.copy(dst, src, n)
	}
}

func (w *chooser) copy(dst, src mem.Addr, n int) {
	if w.copies++; w.copies%copiesPerSample != 0 {
		copyAs(w.streaming, dst, src, n)
		return
	}
	trial := w.copies/copiesPerSample%samplesPerTrial == 1
	streaming := w.streaming != trial
	start := cycles()
	copyAs(streaming, dst, src, n)
	w.learn(streaming, (cycles()-start)<<10/n)
}

func copyAs(streaming bool, dst, src mem.Addr, n int) {
	if streaming {
		copyStreaming(dst, src, n)
	} else {
		copyCached(dst, src, n)
	}
}

// learn updates the cost of one kind of store. A fast sample is believed at once. A slow one may be
// an interrupt or a page fault, so it raises the cost by at most half. Streaming must win clearly,
// since it slows the reader too.
func (w *chooser) learn(streaming bool, sample int) {
	cost := &w.cost[0]
	if streaming {
		cost = &w.cost[1]
	}
	if *cost == 0 {
		*cost = sample
	}
	*cost = min(sample, *cost+*cost/2+1)
	w.streaming = w.cost[1] != 0 && 2*w.cost[0] > 3*w.cost[1]
}
