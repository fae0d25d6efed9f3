package progress

import (
	"time"

	"gompi/internal/door"
	"gompi/shmem"
)

// A Source handles the packets that other ranks send.
type Source interface {
	// Poll handles what has arrived, and reports whether anything had.
	Poll() bool
	// Unstall tries the remedies that are too costly for every poll. It is called once nothing has
	// moved for a while, and reports whether it helped.
	Unstall() bool
}

// A WaitPolicy says how long each stage of a wait lasts.
type WaitPolicy struct {
	// Spins is the number of idle polls before the first yield. It is 0 if the host is
	// oversubscribed.
	Spins int
	// Yielding is how long the rank then yields its CPU between polls, before it sleeps.
	Yielding time.Duration
	// Sleep is the longest that it sleeps without polling.
	Sleep time.Duration
	// CPUs is how many threads the rank can run at once, which is at least 1.
	CPUs int
	// Asynchronous says that the progress thread is there for all nonblocking operations.
	Asynchronous bool
}

// A Loop is one rank's progress loop.
type Loop struct {
	Source Source
	Policy WaitPolicy
	Home   shmem.Home
	// NoSleep keeps waiters from sleeping. It is set while a network transfer needs polling to go
	// on.
	NoSleep bool
	// Completions counts completed requests. A wait for any of many requests looks at them again
	// only when this has changed.
	Completions int

	wakeWord *shmem.WakeWord
	first    *Job
	last     *Job
	jobs     int // in the queue from first to last
	polls    uint32
	ticks    uint32 // the weight of the calls since Tick last polled
	sleepers int    // threads that sleep on the wake-up word, or are parked
	runnable int    // threads that have given way, yielded or been woken in a wait, and want to go on
	misses   uint   // calls of Miss since anything moved
	yieldAt  uint   // the value of misses at which the rank next yields

	thread      *thread // or nil
	threadUsers int

	yielder
	followers
	watch
}

// New returns the loop of the rank that owns the wake-up word. Set its Source before polling it.
func New(wakeWord *shmem.WakeWord, policy WaitPolicy) *Loop {
	return &Loop{wakeWord: wakeWord, Policy: policy, yielder: yielder{nobody: door.NewParking()}}
}

// Oversubscribed reports whether ranks outnumber CPUs, so that waiting for a peer costs a context
// switch.
func (l *Loop) Oversubscribed() bool { return l.Policy.Spins == 0 }

// Poll advances everything once, and reports whether anything moved.
func (l *Loop) Poll() bool {
	l.polls++
	moved := l.Source.Poll() //door:calls \(\*(Endpoint|Meter)\)\.Poll$
	if l.first != nil && l.runJobs() {
		moved = true
	}
	if moved {
		l.Hit()
		l.Signal()
	}
	return moved
}

// Idle reports whether no job is queued, so that only the source can bring work.
func (l *Loop) Idle() bool { return l.first == nil }

// spins returns how many idle polls come before the first yield. If another thread of the rank is waiting
// for the CPU, they last about as long as a switch to it.
func (l *Loop) spins() int {
	const beforeSwitch = 32
	if l.threadsOutnumberCPUs() {
		return min(l.Policy.Spins, beforeSwitch)
	}
	return l.Policy.Spins
}

func (l *Loop) threadsOutnumberCPUs() bool { return l.runnable >= l.Policy.CPUs }

// A Weight says how much a call counts towards the next poll of Tick. Cheap calls count less, so
// that polling stays a small part of their cost.
type Weight uint32

// The weights.
const (
	Light Weight = 1  // a call that busy programs make all the time
	Heavy Weight = 32 // one that is slow anyway, or that has nothing to do

	ticksPerPoll = 256
)

// Tick records a call that returned without polling. The program may be repeating such a call while
// it waits for a peer, which in turn needs an answer from this rank. So one call in many polls.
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

// These bound how long a loop of MPI_Test keeps a CPU that a peer may need. A yield takes as long
// as a hundred tests, and the program may be computing between them. So even on an oversubscribed
// host, yields start frequent and grow rarer for as long as nothing arrives.
const (
	missesPerYield               = 1024
	missesPerOversubscribedYield = 16
	missesPerUnstall             = 64
)

// Miss records that a nonblocking call, such as MPI_Test, found nothing. The program may be waiting
// in a loop of such calls, so now and then the rank yields as a Waiter would.
func (l *Loop) Miss() {
	if l.misses++; l.misses >= l.yieldAt || door.Wanted() {
		l.missSlow()
	}
}

// Hit records that something has arrived, so that yields start frequent again. Poll does so itself.
func (l *Loop) Hit() { l.misses, l.yieldAt = 0, missesPerOversubscribedYield }

// MissMany is Miss for many calls at once.
func (l *Loop) MissMany() {
	l.misses += missesPerOversubscribedYield - 1
	l.Miss()
}

func (l *Loop) missSlow() {
	if l.misses >= l.yieldAt {
		switch {
		case l.Oversubscribed() || l.threadsOutnumberCPUs():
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
	if door.Wanted() && !l.threadsOutnumberCPUs() {
		l.giveWay()
	} else {
		l.yield()
	}
}

// giveWay lets the threads that wait for the engine lock have it first.
func (l *Loop) giveWay() {
	l.runnable++
	door.GiveWay()
	l.runnable--
}

// Unstall calls the source's Unstall, and answers any question from the hang detector.
func (l *Loop) Unstall() bool {
	l.answerQuestion()
	moved := l.Source.Unstall() //door:calls \(\*(Endpoint|Meter)\)\.Unstall$
	if moved {
		l.Signal()
	}
	return moved
}
