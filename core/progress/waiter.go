package progress

import (
	"sync/atomic"
	"time"

	"gompi/internal/door"
	"gompi/shmem"
)

const (
	// yieldsPerClockRead is how many yields pass between two readings of the clock.
	yieldsPerClockRead = 8
	// stall is how long nothing must move before Unstall is called.
	stall = 50 * time.Microsecond
	// firstSleep bounds the first sleep after the wake-up word is armed. Senders use no fence, so
	// one may have missed the arming while we missed its message; see package shmem.
	firstSleep = time.Millisecond
)

// A Waiter is the state of one wait. It spins, then yields the CPU, then sleeps, and starts over
// whenever anything moves.
//
//	for w := loop.Waiter(); !done(); {
//		w.Step()
//	}
//
// The condition must change only through this rank's own progress, or through a peer that then
// wakes this rank. Other threads may run during a step.
type Waiter struct {
	loop         *Loop
	idle         int           // steps since anything moved
	since        time.Duration // when we first read the clock, or 0
	doneYielding bool
	sleptOnce    bool         // the short first sleep is over
	sleptLong    bool         // a full sleep has followed it
	background   bool         // this is the progress thread's wait
	ticket       shmem.Ticket // 0 unless the wake-up word is armed
}

// Waiter starts a wait.
func (l *Loop) Waiter() Waiter { return Waiter{loop: l} }

// loadsPerPoll is how often a spinning Await reads its word between polls.
const loadsPerPoll = 32

// Await returns when a word of shared memory has a value. Its writer must then wake this rank.
func (l *Loop) Await(word *uint64, value uint64) {
	w := l.Waiter()
	for ; ; w.Step() {
		for range min(loadsPerPoll, max(l.Policy.Spins-w.idle, 1)) {
			if atomic.LoadUint64(word) == value {
				return
			}
		}
	}
}

// Step makes progress, or lets a little time pass.
func (w *Waiter) Step() {
	l := w.loop
	if l.Poll() {
		if w.idle = 0; w.since != 0 {
			w.restart()
		}
		return
	}
	w.idle++
	switch {
	case door.Wanted() && !w.doneYielding:
		door.GiveWay()
		if w.idle > l.Policy.Spins {
			w.checkClock()
		}
	case w.idle > l.Policy.Spins:
		w.pause()
	default:
		shmem.Relax()
	}
}

func (w *Waiter) restart() {
	if w.ticket != 0 && w.loop.sleepers == 0 {
		w.loop.wakeWord.Disarm(w.ticket)
	}
	*w = Waiter{loop: w.loop}
}

func (w *Waiter) pause() {
	l := w.loop
	switch {
	case l.NoSleep:
		door.GiveWay()
		l.yield()
	case !w.doneYielding:
		if l.Policy.Yielding == 0 || !l.yield() {
			w.doneYielding = true
			w.since = shmem.Now()
		} else if w.idle%yieldsPerClockRead == 0 {
			w.checkClock()
		}
	case w.ticket == 0 || l.wakeWord.Woken(w.ticket):
		// The caller now looks at its condition once more, and the next step polls once more.
		w.ticket, w.sleptOnce = l.wakeWord.Arm(), false
	case l.Unstall():
		w.restart()
	default:
		w.sleep()
	}
}

// checkClock moves on to the next stage of the wait if its time has come.
func (w *Waiter) checkClock() {
	now := shmem.Now()
	if w.since == 0 {
		w.since = now
	}
	if now-w.since >= stall && w.loop.Unstall() {
		w.restart()
		return
	}
	w.doneYielding = now-w.since >= w.loop.Policy.Yielding
}

func (w *Waiter) sleep() {
	l, timeout := w.loop, w.loop.Policy.Sleep
	if w.beforeSleep(); !w.sleptOnce {
		w.sleptOnce, timeout = true, min(firstSleep, timeout)
	}
	l.sleepers++
	l.wakeWord.Sleep(w.ticket, timeout)
	l.sleepers--
	l.inBackground = l.inBackground || w.background
}
