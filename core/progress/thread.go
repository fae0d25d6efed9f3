package progress

import (
	"time"

	"gompi/internal/door"
	"gompi/shmem"
)

// backOff is how long the progress thread sleeps between checks of whether the program polls.
const backOff = time.Millisecond

// A Thread is the body of a progress thread, which polls while the program is outside MPI.
//
// It sleeps on the rank's wake-up word only once no other thread has polled for a while. While that
// word is armed, a sender pays a system call, which would slow a rank that is exchanging messages.
type Thread struct {
	loop    *Loop
	alarm   shmem.WakeWord
	stopped bool
}

// NewThread returns a progress thread. The caller gives its Run to door.Spawn.
func (l *Loop) NewThread() *Thread { return &Thread{loop: l} }

// Run returns after Stop.
func (s *Thread) Run() {
	for l := s.loop; !s.stopped; {
		polls := l.polls
		s.alarm.Sleep(s.alarm.Arm(), backOff)
		for w := l.Waiter(); l.polls == polls && !s.stopped && !door.Wanted(); polls++ {
			w.doneYielding = true // a yield would lose the CPU to the program for a whole time slice
			w.background, l.inBackground = true, true
			w.Step()
		}
		l.inBackground = false
	}
}

// Stop makes Run return.
func (s *Thread) Stop() {
	s.stopped = true
	s.alarm.Wake()
	s.loop.Signal()
}
