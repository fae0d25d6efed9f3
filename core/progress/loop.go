package progress

import (
	"time"

	"gompi/internal/door"
	"gompi/shmem"
)

// A Source is where work comes from: the messages of other ranks.
type Source interface {
	// Poll handles what has arrived, and reports whether anything had.
	Poll() bool
	// Unstall tries what is too costly for every poll, once nothing has moved for a while. It
	// reports whether that helped.
	Unstall() bool
}

// WaitPolicy says how a rank waits.
type WaitPolicy struct {
	// Spins is the number of idle polls before the first yield. It is 0 where ranks outnumber CPUs.
	Spins int
	// Yielding is for how long it then yields, before it sleeps.
	Yielding time.Duration
	// Sleep is for how long it then sleeps at a time.
	Sleep time.Duration
}

// An Loop is a rank's progress engine.
type Loop struct {
	Source Source
	Policy WaitPolicy
	Home   shmem.Home
	// NoSleep keeps waiters from sleeping, while data move only for as long as they poll.
	NoSleep bool
	// Completions counts completed requests, so that a wait for any of many need not look at them
	// after every step.
	Completions int

	wakeWord *shmem.WakeWord
	first    *Job
	last     *Job
	jobs     int
	polls    uint32
	ticks    uint32 // the weight of the calls since Tick last polled
	sleepers int    // threads
	misses   uint   // calls of Test since anything moved
	yieldAt  uint   // the miss at which the rank next gives way
	yielder
	watch
}

// New returns the engine of the rank that owns the bell. It needs a Source before it is polled.
func New(wakeWord *shmem.WakeWord, policy WaitPolicy) *Loop {
	return &Loop{wakeWord: wakeWord, Policy: policy}
}

// Oversubscribed reports whether ranks outnumber CPUs, so that waiting for a peer costs a context switch.
func (l *Loop) Oversubscribed() bool { return l.Policy.Spins == 0 }

// Poll advances everything once, and reports whether anything moved.
func (l *Loop) Poll() bool {
	l.polls++
	moved := l.Source.Poll() //door:calls p2p\.\(\*Endpoint\)\.Poll$
	if l.first != nil && l.runJobs() {
		moved = true
	}
	if moved {
		l.misses, l.yieldAt = 0, missesPerOversubscribedYield
		l.Signal()
	}
	return moved
}

// Idle reports whether no job is queued, so that only the source can bring work.
func (l *Loop) Idle() bool { return l.first == nil }

// Signal wakes this rank's other threads, after a change that they may be waiting for.
func (l *Loop) Signal() {
	if l.sleepers != 0 {
		l.signalSlow()
	}
}

//go:noinline
func (l *Loop) signalSlow() { l.wakeWord.Wake() }

// A Weight is a call's share of a poll. It keeps the polls of Tick a small part of the calls' own cost.
type Weight uint32

// The weights.
const (
	Light Weight = 1  // a call that busy programs make all the time
	Heavy Weight = 32 // one that is slow anyway, or that has nothing to do

	ticksPerPoll = 256
)

// Tick tells the engine of a call that has not polled. The program may be waiting in a loop of such
// calls for a peer that first needs this rank's answer, so every so often one of them polls.
func (l *Loop) Tick(w Weight) {
	if l.ticks += uint32(w); l.ticks >= ticksPerPoll {
		l.tickSlow()
	}
}

func (l *Loop) tickSlow() {
	if l.ticks = 0; !l.Poll() {
		l.Miss()
	}
}

// These bound how long a loop of tests keeps a CPU that a peer may need. Even where one surely does,
// a yield takes as long as a hundred tests, and the program may be working between them. So there
// the yields start frequent, and grow rarer the longer they have brought nothing.
const (
	missesPerYield               = 1024
	missesPerOversubscribedYield = 16
	missesPerUnstall             = 64
)

// Miss tells the engine that a call which does not block, such as MPI_Test, found nothing. The
// program may be waiting in a loop of such calls, so the rank gives way as a Waiter would.
func (l *Loop) Miss() {
	if l.misses++; l.misses >= l.yieldAt || door.Wanted() {
		l.missSlow()
	}
}

// MissMany is Miss for many calls at once.
func (l *Loop) MissMany() {
	l.misses += missesPerOversubscribedYield - 1
	l.Miss()
}

func (l *Loop) missSlow() {
	if l.misses >= l.yieldAt {
		switch {
		case l.Oversubscribed():
			l.yieldAt = l.misses + min(max(l.misses/8, missesPerOversubscribedYield), missesPerYield)
		case l.misses < missesPerYield:
			l.yieldAt = missesPerYield
			return
		default:
			l.yieldAt = l.misses + missesPerYield
		}
		if l.misses >= missesPerUnstall && l.Unstall() {
			return
		}
	}
	if door.Wanted() {
		door.GiveWay()
	} else {
		l.yield()
	}
}

// Unstall has the source try what is too costly for every poll, and reports whether that helped.
func (l *Loop) Unstall() bool {
	l.answerQuestion()
	moved := l.Source.Unstall() //door:calls p2p\.\(\*Endpoint\)\.Unstall$
	if moved {
		l.Signal()
	}
	return moved
}
