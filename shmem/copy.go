package shmem

import (
	"github.com/klauspost/cpuid/v2"

	"gompi/internal/mem"
)

const (
	// vectorFrom is where a vector loop starts to beat Go's copy, whose string instruction is slow
	// on lines that another core holds.
	vectorFrom = 512
	// streamFrom is the least copy that pays for the fence after streaming stores.
	streamFrom = 512
	// longFrom divides the copies whose time is mostly that fence from those whose time is not.
	longFrom = 4 << 10

	copiesPerSample = 48
	samplesPerTrial = 8
)

// Copy moves n bytes that another core wrote. The ranges must not overlap.
func Copy(dst, src mem.Addr, n int) { CopyPart(dst, src, n, 0, 0) }

// CopyPart is Copy for a part of total bytes, after which the part at then will be copied, if that is
// not 0. A total that would not stay in the cache goes past it, which spares reading the destination.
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

// passFrom is a quarter of the last cache: two ranks each hold the data, and have other things there.
var passFrom = max(cpuid.CPU.Cache.L3, 16<<20) / 4

// Prefetch brings n bytes that another core wrote into this one's cache, for code that would
// otherwise wait for them a few lines at a time.
func Prefetch(at mem.Addr, n int) {
	if n >= vectorFrom {
		prefetchAll(at, n)
	}
}

// CopyOwned moves n bytes to lines that this core read last. The ranges must not overlap.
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

// Copy moves n bytes to dst, which is on a cache line if n is more than a few.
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

// learn believes a fast sample at once. A slow one may be an interrupt or a page fault, so it takes
// several to raise the estimate far. Streaming must win clearly, since it slows the reader too.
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
