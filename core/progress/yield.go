package progress

import (
	"time"

	"gompi/internal/door"
	"gompi/shmem"
)

const (
	// yieldsPerHomeCheck keeps moves to the rank's home CPU rare, since one costs about ten yields.
	yieldsPerHomeCheck = 64
	// slice is the least that a yield takes if it gives another process a whole time slice.
	slice = 500 * time.Microsecond
	// A pause in yielding starts short, as one slow yield may be chance, and doubles up to the
	// longest.
	shortestPause, longestPause = 4 * time.Millisecond, 500 * time.Millisecond
)

// A yielder notices when a rank that should have a CPU to itself shares it with another busy
// process, and then pauses yielding. A yield would cost a whole time slice there, whereas a sleeper
// gets the CPU back as soon as it is woken.
type yielder struct {
	nobody *door.Parking // never unparked
	yields uint32
	pause  time.Duration // the length of the last pause in yielding
	resume time.Duration // when that ends
}

// yield gives the CPU to other processes. It reports false, having done nothing, during a pause.
func (l *Loop) yield() bool {
	if l.yields++; l.yields%yieldsPerHomeCheck == 0 {
		l.Home.Return()
	}
	if l.Oversubscribed() || l.threadsOutnumberCPUs() { // it is other ranks, or other threads of this one, that get the CPU
		l.yieldCPU()
		return true
	}
	before, polls := shmem.Now(), l.polls
	if before < l.resume {
		return false
	}
	if l.yieldCPU(); l.polls == polls {
		l.learn(before, shmem.Now())
	}
	return true
}

// yieldCPU releases the engine lock too if there are other threads, since one of them may get the CPU.
func (l *Loop) yieldCPU() {
	if !door.Shared() {
		l.giveWay()
		door.Yield()
		return
	}
	l.runnable++
	door.Park(l.nobody, 0, 1, 0)
	l.runnable--
}

// learn starts a pause after a slow yield, and a longer one if the last pause has only just ended.
func (y *yielder) learn(before, after time.Duration) {
	if after-before < slice {
		return
	}
	if before-y.resume > max(y.pause, 8*shortestPause) {
		y.pause = 0
	}
	y.pause = min(max(2*y.pause, shortestPause), longestPause)
	y.resume = after + y.pause
}
