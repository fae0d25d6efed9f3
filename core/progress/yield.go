package progress

import (
	"time"

	"gompi/shmem"
)

const (
	// yieldsPerHomeCheck keeps a move between CPUs, which costs about ten yields, rare.
	yieldsPerHomeCheck = 64
	// slice is the least that a yield takes if it hands a whole time slice to another process.
	slice = 500 * time.Microsecond
	// The first pause in yielding is short, as one slow yield may be chance. They double up to the longest.
	shortestPause, longestPause = 4 * time.Millisecond, 500 * time.Millisecond
)

// A yielder notices when a rank that should have a CPU to itself shares it with a busy stranger. A
// yield then costs a time slice, whereas a sleeper gets the CPU back as soon as it is woken.
type yielder struct {
	yields uint32
	pause  time.Duration // the length of the last pause in yielding
	resume time.Duration // when that ends
}

// yield offers the CPU to other processes, unless it reports that the rank had better not.
func (l *Loop) yield() bool {
	if l.yields++; l.yields%yieldsPerHomeCheck == 0 {
		l.Home.Return()
	}
	if l.Oversubscribed() { // it is the other ranks that get the CPU
		shmem.Yield()
		return true
	}
	before := shmem.Now()
	if before < l.resume {
		return false
	}
	shmem.Yield()
	l.learn(before, shmem.Now())
	return true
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
