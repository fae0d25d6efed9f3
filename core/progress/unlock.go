package progress

import (
	"gompi/internal/door"
	"gompi/internal/mem"
)

// LeastUnlocked is the size from which a copy or a reduction takes long enough, a few microseconds, to
// repay releasing the engine lock.
const LeastUnlocked = 64 << 10

// WorthUnlocking reports whether work on size bytes is long, and the program has threads that could use
// the engine lock meanwhile.
func WorthUnlocking(size int) bool { return size >= LeastUnlocked && door.Shared() }

// Unlocked is a stretch of work outside the engine lock. The zero value is one that kept the lock.
type Unlocked struct {
	loop  *Loop
	token mem.Addr
}

// Unlock releases the engine lock for a copy or a built-in reduction of size bytes, if that is
// WorthUnlocking. The caller must be ready for any state to change, as in a wait, and keeps the rules of
// door.Unlock until Relock.
func (l *Loop) Unlock(size int) Unlocked {
	if size < LeastUnlocked {
		return Unlocked{}
	}
	return l.unlockSlow()
}

func (l *Loop) unlockSlow() Unlocked {
	if !door.Shared() {
		return Unlocked{}
	}
	// This thread may be the poller. If a CPU is free, a follower polls meanwhile, and so copies the
	// next message.
	if l.unlocked++; l.parked != 0 && l.unlocked+l.runnable < l.Policy.CPUs {
		l.poller = 0
		l.handOver()
	}
	return Unlocked{l, door.Unlock()}
}

// Relock ends the stretch.
func (u Unlocked) Relock() {
	if u.loop != nil {
		u.loop.relock(u.token)
	}
}

//go:noinline
func (l *Loop) relock(token mem.Addr) {
	door.Relock(token)
	l.unlocked--
}
