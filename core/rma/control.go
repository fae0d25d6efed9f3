package rma

import (
	"sync/atomic"

	"gompi/internal/mem"
	"gompi/shmem"
)

// A control is the shared words of one rank of one window, in that rank's memory. Every local rank
// may write them, with processor atomics alone. Words that change at different times are on
// different cache lines.
type control struct {
	// lock is the lock of MPI_Win_lock. In a window that spans hosts only its owner touches it.
	lock lockWord
	// waiters counts who waits for the lock. A waiter adds itself and then tries again; a holder
	// releases and then reads this. In any other order both could miss the other.
	waiters atomic.Int32
	_       [mem.CacheLine - 8]byte

	// updating is 1 while somebody accumulates elements that no processor atomic covers.
	updating uint64
	_        [mem.CacheLine - 8]byte

	// detaches counts the owner's calls of MPI_Win_detach, so that origins forget what was attached.
	detaches atomic.Uint32
	// blocked counts the owner's threads that wait for some rank's lock, and so want waking.
	blocked atomic.Int32
	_       [mem.CacheLine - 8]byte

	// completes counts the origins' calls of MPI_Win_complete. After it comes a word for each target,
	// which counts its calls of MPI_Win_post. Where operations can be packets, so are these notices.
	completes atomic.Uint32
}

func controlSize(ranks int) int { return mem.SizeOf[control]() + 4*ranks }

func (c *control) posts(target int) *atomic.Uint32 {
	return mem.At[atomic.Uint32](mem.Of(c).Add(controlSize(target)))
}

// A lockWord is the number of shared holders, or -1 for the exclusive one.
type lockWord struct{ holders atomic.Int32 }

func (l *lockWord) try(kind LockType) bool {
	for {
		holders, next := l.holders.Load(), int32(-1)
		if holders < 0 || holders > 0 && kind == Exclusive {
			return false
		}
		if kind == Shared {
			next = holders + 1
		}
		if l.holders.CompareAndSwap(holders, next) {
			return true
		}
	}
}

// release reports whether the lock is now free.
func (l *lockWord) release(kind LockType) bool {
	if kind == Exclusive {
		return l.holders.Add(1) == 0
	}
	return l.holders.Add(-1) == 0
}

// updateSpins outlasts the update of one piece, unless the holder has lost its CPU.
const updateSpins = 200

// beginUpdate takes the update lock. It makes no progress meanwhile: the server calls it too, and
// a holder waits for nothing. It reports false if the window has failed, since the holder may be dead.
func (w *Window) beginUpdate(c *control) bool {
	for spins := 0; atomic.LoadUint64(&c.updating) != 0 || !atomic.CompareAndSwapUint64(&c.updating, 0, 1); spins++ {
		switch {
		case spins < updateSpins:
			shmem.Relax()
		case w.lostMember():
			return false
		default:
			shmem.Yield()
		}
	}
	return true
}

func (c *control) endUpdate() { shmem.StoreRelease(&c.updating, 0) }
