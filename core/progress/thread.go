package progress

import (
	"time"

	"golang.org/x/sys/unix"

	"gompi/internal/door"
	"gompi/shmem"
)

// backOff is how long the progress thread sleeps between checks of whether the program polls.
const backOff = time.Millisecond

// A thread is a rank's progress thread, which polls while the program is outside MPI.
//
// It sleeps on the rank's wake-up word only once no other thread has polled for a while. While that
// word is armed, a sender pays a system call, which would slow a rank that is exchanging messages.
type thread struct {
	*door.Thread
	alarm   shmem.WakeWord // ends a back-off early
	polls   uint32         // what the loop's count is for as long as no other thread polls
	called  bool           // Delegate has set off the alarm
	ignores bool           // Delegate must not, since the program went on to poll by itself last time
	stopped bool
}

// RetainThread keeps the progress thread running until ReleaseThread. A process with no host has no
// threads, and so makes progress only in its calls. It needs the ordinary door.
func (l *Loop) RetainThread() error {
	if l.thread == nil {
		t := new(thread)
		switch spawned, errno := door.Spawn(func() { t.run(l) }); errno {
		case 0:
			t.Thread, l.thread = spawned, t
		case unix.ENOSYS:
		default:
			return errno
		}
	}
	l.threadUsers++
	return nil
}

// ReleaseThread undoes one RetainThread. It needs the ordinary door.
func (l *Loop) ReleaseThread() {
	if l.threadUsers--; l.threadUsers == 0 {
		l.StopThread()
	}
}

// StopThread ends the progress thread, even if it is retained. It needs the ordinary door.
func (l *Loop) StopThread() {
	if t := l.thread; t != nil {
		l.thread, t.stopped = nil, true
		t.alarm.Wake()
		l.Signal()
		t.Join()
	}
}

// Delegate is called by an operation that returns to the program with work left. Under asynchronous
// progress, the progress thread takes that up now, and not after its back-off.
func (l *Loop) Delegate() {
	if l.Policy.Asynchronous {
		l.delegateSlow()
	}
}

func (l *Loop) delegateSlow() {
	t := l.thread
	if t == nil || t.ignores {
		return
	}
	t.polls, t.called = l.polls, true
	t.alarm.Wake()
	if !l.Idle() {
		l.Signal() // it may be asleep in a wait, which only a packet would end
	}
}

func (t *thread) run(l *Loop) {
	for !t.stopped {
		t.polls, t.called = l.polls, false
		t.alarm.Sleep(t.alarm.Arm(), backOff)
		t.ignores = t.called && l.polls != t.polls
		for w := l.Waiter(); l.polls == t.polls && !t.stopped && !door.Wanted(); {
			w.doneYielding = true // a yield would lose the CPU to the program for a whole time slice
			w.background, l.inBackground = true, true
			t.polls++
			w.Step()
		}
		l.inBackground = false
	}
}
