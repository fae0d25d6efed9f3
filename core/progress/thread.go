package progress

import (
	"time"

	"gompi/internal/door"
	"gompi/shmem"
)

// backOff is how long a stand-in leaves the engine to the program before it looks again.
const backOff = time.Millisecond

// A Thread drives progress while the program's own threads are outside MPI.
//
// It sleeps on the rank's bell only once nobody else has polled for a while. An armed bell costs
// every sender a system call, which a rank that is busy exchanging messages must not pay.
type Thread struct {
	loop    *Loop
	alarm   shmem.WakeWord
	stopped bool
}

// NewThread returns a stand-in that needs a thread to run on.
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

// Stop has Run return.
func (s *Thread) Stop() {
	s.stopped = true
	s.alarm.Wake()
	s.loop.Signal()
}
