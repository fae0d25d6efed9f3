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
	// stall is how long nothing must move before the source is asked to try harder.
	stall = 50 * time.Microsecond
	// nap is the first sleep after arming the bell. A peer that read the bell just before may have
	// had its message still in its store buffer; see package shmem.
	firstSleep = time.Millisecond
)

// A Waiter is one wait: it spins, then yields, then sleeps, and starts over when anything moves.
//
//	for w := engine.Waiter(); !done(); {
//		w.Step()
//	}
//
// The condition must change only through this rank's own progress, or by a peer that then wakes
// this rank. Other threads may use the engine during a step.
type Waiter struct {
	loop         *Loop
	idle         int           // steps since anything moved
	since        time.Duration // when we first read the clock, or 0
	doneYielding bool          // done with yielding
	sleptOnce    bool
	// slumbered says that a long sleep has followed the nap.
	sleptLong  bool
	background bool
	ticket     shmem.Ticket // or 0, with the bell not armed
}

// Waiter starts a wait.
func (l *Loop) Waiter() Waiter { return Waiter{loop: l} }

// loadsPerPoll is how often Await looks at its word for each poll, while it spins.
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

// look reads the clock, and moves on to the next stage of waiting when its time has come.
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
