package progress

import (
	"sync/atomic"
	"time"

	"gompi/internal/door"
	"gompi/shmem"
)

const (
	// yieldsPerLook is how many yields pass between two readings of the clock.
	yieldsPerLook = 8
	// stall is how long nothing must move before the source is asked to try harder.
	stall = 50 * time.Microsecond
	// nap is the first sleep after arming the bell. A peer that read the bell just before may have
	// had its message still in its store buffer; see package shmem.
	nap = time.Millisecond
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
	engine *Engine
	idle   int           // steps since anything moved
	since  time.Duration // when we first read the clock, or 0
	drowsy bool          // done with yielding
	napped bool
	// slumbered says that a long sleep has followed the nap.
	slumbered bool
	standIn   bool
	ticket    shmem.Ticket // or 0, with the bell not armed
}

// Waiter starts a wait.
func (e *Engine) Waiter() Waiter { return Waiter{engine: e} }

// glances is how often Await looks at its word for each poll, while it spins.
const glances = 32

// Await returns when a word of shared memory has a value. Its writer must then wake this rank.
func (e *Engine) Await(word *uint64, value uint64) {
	w := e.Waiter()
	for ; ; w.Step() {
		for range min(glances, max(e.Patience.Spins-w.idle, 1)) {
			if atomic.LoadUint64(word) == value {
				return
			}
		}
	}
}

// Step makes progress, or lets a little time pass.
func (w *Waiter) Step() {
	e := w.engine
	if e.Poll() {
		if w.idle = 0; w.since != 0 {
			w.restart()
		}
		return
	}
	w.idle++
	switch {
	case door.Wanted() && !w.drowsy:
		door.GiveWay()
		if w.idle > e.Patience.Spins {
			w.look()
		}
	case w.idle > e.Patience.Spins:
		w.rest()
	default:
		shmem.Relax()
	}
}

func (w *Waiter) restart() {
	if w.ticket != 0 && w.engine.sleepers == 0 {
		w.engine.bell.Disarm(w.ticket)
	}
	*w = Waiter{engine: w.engine}
}

func (w *Waiter) rest() {
	e := w.engine
	switch {
	case e.Restless:
		door.GiveWay()
		e.yield()
	case !w.drowsy:
		if e.Patience.Yielding == 0 || !e.yield() {
			w.drowsy = true
			w.since = shmem.Now()
		} else if w.idle%yieldsPerLook == 0 {
			w.look()
		}
	case w.ticket == 0 || e.bell.Rang(w.ticket):
		// The caller now looks at its condition once more, and the next step polls once more.
		w.ticket, w.napped = e.bell.Arm(), false
	case e.Unstall():
		w.restart()
	default:
		w.sleep()
	}
}

// look reads the clock, and moves on to the next stage of waiting when its time has come.
func (w *Waiter) look() {
	now := shmem.Now()
	if w.since == 0 {
		w.since = now
	}
	if now-w.since >= stall && w.engine.Unstall() {
		w.restart()
		return
	}
	w.drowsy = now-w.since >= w.engine.Patience.Yielding
}

func (w *Waiter) sleep() {
	e, timeout := w.engine, w.engine.Patience.Slumber
	if w.beforeSleep(); !w.napped {
		w.napped, timeout = true, min(nap, timeout)
	}
	e.sleepers++
	e.bell.Sleep(w.ticket, timeout)
	e.sleepers--
	e.serving = e.serving || w.standIn
}
