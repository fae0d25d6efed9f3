package progress

import (
	"gompi/internal/door"
	"gompi/shmem"
)

// A Watcher follows the waits that have become long. Its methods run behind the ordinary door, on
// the thread that waits.
type Watcher interface {
	// StillWaiting is called when a thread has slept long, has looked again in vain, and is about to
	// sleep on. stirs changes whenever a thread of the program has had anything else to do.
	StillWaiting(activity int)
	// Asked is called while the vigil has a question without a complete answer.
	Asked()
}

type watch struct {
	watcher      Watcher
	waitState    *shmem.WaitState
	activity     int
	inBackground bool // the stand-in is awake
}

// Watch gives the engine its watcher. No wait that ends within a nap pays anything for that.
func (l *Loop) Watch(w Watcher, waitState *shmem.WaitState) { l.watcher, l.waitState = w, waitState }

// InBackground reports whether the stand-in is at work, as in a system call for a file.
func (l *Loop) InBackground() bool { return l.inBackground }

// Sleepers returns the number of threads that sleep on the rank's bell.
func (l *Loop) Sleepers() int { return l.sleepers }

// beforeSleep is called before each sleep of a wait; the first after any news is the nap.
func (w *Waiter) beforeSleep() {
	l := w.loop
	switch {
	case w.background:
		l.inBackground = false
	case !w.sleptOnce:
		l.activity++
		w.sleptLong = false
	case w.sleptLong && l.watcher != nil:
		door.Ordinary(func() { l.watcher.StillWaiting(l.activity) })
	default:
		w.sleptLong = true
	}
}

func (l *Loop) answerQuestion() {
	if v := l.waitState; v != nil && v.Asked.Load() != v.Answered.Load() {
		door.Ordinary(func() { l.watcher.Asked() })
	}
}
