package progress

import (
	"sync/atomic"
	"time"

	"gompi/internal/door"
	"gompi/shmem"
)

const (
	// busyPolls is how many polls that move something a waiter makes before it lets other threads in.
	busyPolls = 4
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
	loop *Loop
	stage

	// These are for a wait that WaiterOn started; see followers.go.
	event     *Event
	number    uint32 // 0 until it enrols
	polls     uint32 // the loop's, at its last idle step
	overlaps  uint16 // the idle steps before which another thread had polled
	mayFollow bool
}

// A stage is how far a wait has come since anything last moved.
type stage struct {
	idle         int           // steps
	since        time.Duration // when we first read the clock, or 0
	ticket       shmem.Ticket  // 0 unless the wake-up word is armed
	doneYielding bool
	sleptOnce    bool // the short first sleep is over
	sleptLong    bool // a full sleep has followed it
	background   bool // this is the progress thread's wait
}

// Waiter starts a wait.
func (l *Loop) Waiter() Waiter { return Waiter{loop: l} }

// loadsPerPoll is how often a spinning Await reads its word between polls.
const loadsPerPoll = 32

// Await returns when a word of shared memory has a value. Its writer must then wake this rank.
func (l *Loop) Await(word *uint64, value uint64) {
	w := l.Waiter()
	for ; ; w.Step() {
		for range min(loadsPerPoll, max(l.spins()-w.idle, 1)) {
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
		if door.Wanted() && l.polls%busyPolls == 0 {
			l.giveWay()
		}
		return
	}
	w.idle++
	spun, wanted := w.idle > l.spins(), door.Wanted()
	switch {
	case w.mayFollow && (spun || wanted || l.enrolled != 0) && w.follow():
	case wanted && !w.doneYielding && !l.threadsOutnumberCPUs():
		if l.giveWay(); spun {
			w.checkClock()
		}
	case spun:
		w.pause()
	default:
		shmem.Relax()
	}
}

func (w *Waiter) restart() {
	if w.ticket != 0 && w.loop.sleepers == w.loop.parked {
		w.loop.wakeWord.Disarm(w.ticket)
	}
	w.stage = stage{}
}

func (w *Waiter) pause() {
	l := w.loop
	switch {
	case l.NoSleep:
		l.giveWay()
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

// MaySleep reports whether the wait is done with spinning and yielding. It becomes true at least one
// step before the thread sleeps, so the caller has time to ask a peer to wake it.
func (w *Waiter) MaySleep() bool { return w.doneYielding }
