package progress

import (
	"gompi/internal/door"
	"gompi/shmem"
)

// A Watcher is told of long waits; it is the hang detector. Its methods run behind the ordinary
// door, on the thread that waits.
type Watcher interface {
	// StillWaiting is called when a thread has slept long, has polled in vain, and is about to
	// sleep again. activity changes whenever a thread of the program has had anything else to do.
	StillWaiting(activity int)
	// Asked is called while the rank's WaitState holds a question that is not fully answered.
	Asked()
}

type watch struct {
	watcher      Watcher
	waitState    *shmem.WaitState
	question     uint64 // the last for which the followers were woken
	activity     int
	inBackground bool // the progress thread is awake
}

// Watch installs the watcher. A wait that ends within its first sleep pays nothing for it.
func (l *Loop) Watch(w Watcher, waitState *shmem.WaitState) { l.watcher, l.waitState = w, waitState }

// InBackground reports whether the progress thread is at work, for example in a system call for a
// file.
func (l *Loop) InBackground() bool { return l.inBackground }

// Sleepers returns the number of threads that sleep in a wait.
func (l *Loop) Sleepers() int { return l.sleepers }

// beforeSleep tells the watcher of a wait that has had two sleeps with nothing in between.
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
		if question := v.Asked.Load(); question != l.question { // each thread answers for its own call
			l.question = question
			l.WakeAll()
		}
	}
}
