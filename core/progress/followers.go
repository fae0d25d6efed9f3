package progress

import (
	"time"

	"gompi/internal/door"
)

// When several threads wait for requests, one of them, the poller, polls for all. The others are
// followers: each is parked outside the engine lock until its own event is notified.
//
// The newest wait becomes the poller, since its thread is running already. The old poller finds that out
// at its next step, and follows. A poller whose wait ends hands over, by waking a follower, unless some
// other waiter is awake and will take its place.
//
// A thread that is blocked for good, such as a listener, would so be woken after each wait of a busy
// thread, and would compete with that for the lock. So a wait that has seen other threads poll for long
// enough becomes the deputy. It leaves the polling to them, and wakes only to check that they go on.
// While there is a deputy, no older follower is woken for a handover either.

const (
	// followerYields bounds the yields of a follower, which would delay the threads that have work.
	followerYields = 64
	// followerSleep is how long a follower sleeps before it polls unasked. The hang detector needs to
	// hear from every thread that often.
	followerSleep = 250 * time.Millisecond
	// deputySleep is the longest that a follower's message waits for lack of a poller.
	deputySleep = 500 * time.Microsecond
	// overlapsForDeputy is at how many steps a wait must find that others have polled since its last. That
	// many cost the others about as much time as one deputySleep.
	overlapsForDeputy = 256
)

// An Event is what a thread waits for, such as the completion of one request. The zero Event is ready to use.
type Event struct{ follower *follower }

// A follower is a parked thread. It is pooled, since a Waiter may be on a stack that moves.
type follower struct {
	parking    *door.Parking
	event      *Event        // or nil, if any signal wakes it
	list       *followerList // nil once it has been woken
	number     uint32        // of its wait
	prev, next *follower
}

// A followerList has the newest follower first.
type followerList struct{ first *follower }

// followers is a loop's record of the threads that wait through WaiterOn.
type followers struct {
	waits    uint32 // how many have enrolled, which numbers them
	poller   uint32 // the number of the one that polls, or 0
	enrolled int    // the waits under way that have let other threads in
	parked   int    // the followers among those
	unlocked int    // the threads between Unlock and Relock, which do not poll meanwhile

	onEvent, onSignal followerList
	deputy            *follower
	pool              []*follower // all, so that the collector sees those that only a waiter holds
	free              *follower
}

// WaiterOn starts a wait whose condition changes only with a Notify of the event, or with a nil event
// with any Notify or Signal. Such a wait can leave the polling to another thread. The caller must call End.
func (l *Loop) WaiterOn(event *Event) Waiter { return Waiter{loop: l, event: event, mayFollow: true} }

// End ends a wait that WaiterOn started.
func (w *Waiter) End() {
	if w.number != 0 {
		w.loop.leave(w.number)
	}
}

func (l *Loop) leave(number uint32) {
	if l.poller == number {
		l.poller = 0
	}
	if l.enrolled--; l.parked != 0 && l.parked+l.unlocked >= l.enrolled {
		l.handOver()
	}
}

// handOver wakes a follower to poll, unless the deputy will do.
func (l *Loop) handOver() {
	for _, f := range [...]*follower{l.onEvent.first, l.onSignal.first} {
		if f != nil && f == l.deputy {
			f = f.next
		}
		if f != nil && (l.deputy == nil || int32(f.number-l.deputy.number) > 0) {
			l.wake(f)
			return
		}
	}
}

// follow parks the thread if another polls for it, and reports whether it did.
func (w *Waiter) follow() bool {
	l := w.loop
	if w.number == 0 {
		l.waits = max(l.waits+1, 1)
		w.number, w.polls, l.poller = l.waits, l.polls-1, l.waits
		l.enrolled++
	}
	overlapped := l.polls != w.polls+1
	if w.polls = l.polls; overlapped {
		w.overlaps = min(w.overlaps+1, overlapsForDeputy)
	} else if w.overlaps == overlapsForDeputy {
		w.overlaps = 0
	}
	switch {
	case overlapped && w.overlaps == overlapsForDeputy:
		if l.poller == w.number {
			l.poller = 0
		}
		w.park(l.deputy == nil || int32(w.number-l.deputy.number) > 0)
	case l.poller == 0 || l.poller == w.number:
		l.poller = w.number
		return false
	default:
		w.park(false)
	}
	return true
}

func (w *Waiter) park(asDeputy bool) {
	l := w.loop
	if w.since != 0 {
		w.restart()
	}
	f := l.addFollower(w.event)
	f.number = w.number
	spins, yields, timeout := l.Policy.Spins, followerYields, followerSleep
	if l.parked+l.runnable >= l.Policy.CPUs {
		spins = 0
	}
	if asDeputy {
		l.deputy, timeout, w.sleptOnce = f, deputySleep, false
	}
	if asDeputy || w.sleptOnce {
		spins, yields = 0, 0
	}
	// These may release the engine, so the thread is listed first.
	l.answerQuestion()
	w.beforeSleep()
	if f.list != nil {
		door.Park(f.parking, spins, yields, timeout)
	}
	if w.sleptOnce = f.list != nil && !asDeputy; f.list != nil {
		l.removeFollower(f)
	} else {
		l.runnable--
	}
	f.next, l.free = l.free, f
}

func (l *Loop) addFollower(event *Event) *follower {
	f := l.free
	if f == nil {
		f = door.New[follower]()
		f.parking, l.pool = door.NewParking(), door.Append(l.pool, f)
	}
	l.free, f.event, f.list = f.next, nil, &l.onSignal
	if event != nil && event.follower == nil {
		event.follower, f.event, f.list = f, event, &l.onEvent
	}
	if f.prev, f.next, f.list.first = nil, f.list.first, f; f.next != nil {
		f.next.prev = f
	}
	l.parked++
	l.sleepers++
	return f
}

func (l *Loop) removeFollower(f *follower) {
	if f.prev == nil {
		f.list.first = f.next
	} else {
		f.prev.next = f.next
	}
	if f.next != nil {
		f.next.prev = f.prev
	}
	if f.event != nil {
		f.event.follower = nil
	}
	if l.deputy == f {
		l.deputy = nil
	}
	f.list, f.event = nil, nil
	l.parked--
	l.sleepers--
}

func (l *Loop) wake(f *follower) {
	l.removeFollower(f)
	l.runnable++
	door.Unpark(f.parking)
}

// Signal wakes this rank's other threads after a change that they may be waiting for, except those that
// wait for an Event.
func (l *Loop) Signal() { l.Notify(nil) }

// Notify is Signal that also wakes the thread that waits for an event.
func (l *Loop) Notify(event *Event) {
	if l.sleepers != 0 {
		l.notifySlow(event)
	}
}

//go:noinline
func (l *Loop) notifySlow(event *Event) {
	if event != nil && event.follower != nil {
		l.wake(event.follower)
	}
	for l.onSignal.first != nil {
		l.wake(l.onSignal.first)
	}
	if l.sleepers > l.parked {
		l.wakeWord.Wake()
	}
}

// WakeAll makes every waiting thread check its condition again.
func (l *Loop) WakeAll() {
	for l.onEvent.first != nil {
		l.wake(l.onEvent.first)
	}
	l.Signal()
}
