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

// Patience says how a rank waits.
type Patience struct {
	// Spins is the number of idle polls before the first yield. It is 0 where ranks outnumber CPUs.
	Spins int
	// Yielding is for how long it then yields, before it sleeps.
	Yielding time.Duration
	// Slumber is for how long it then sleeps at a time.
	Slumber time.Duration
}

// An Engine is a rank's progress engine.
type Engine struct {
	Source   Source
	Patience Patience
	Homing   shmem.Homing
	// Restless keeps waiters from sleeping, while data move only for as long as they poll.
	Restless bool
	// Completions counts completed requests, so that a wait for any of many need not look at them
	// after every step.
	Completions int

	bell     *shmem.Bell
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
func New(bell *shmem.Bell, patience Patience) *Engine {
	return &Engine{bell: bell, Patience: patience}
}

// Crowded reports whether ranks outnumber CPUs, so that waiting for a peer costs a context switch.
func (e *Engine) Crowded() bool { return e.Patience.Spins == 0 }

// Poll advances everything once, and reports whether anything moved.
func (e *Engine) Poll() bool {
	e.polls++
	moved := e.Source.Poll() //door:calls p2p\.\(\*Engine\)\.Poll$
	if e.first != nil && e.runJobs() {
		moved = true
	}
	if moved {
		e.misses, e.yieldAt = 0, missesPerCrowdedYield
		e.Signal()
	}
	return moved
}

// Idle reports whether no job is queued, so that only the source can bring work.
func (e *Engine) Idle() bool { return e.first == nil }

// Signal wakes this rank's other threads, after a change that they may be waiting for.
func (e *Engine) Signal() {
	if e.sleepers != 0 {
		e.signalSlow()
	}
}

//go:noinline
func (e *Engine) signalSlow() { e.bell.Ring() }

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
func (e *Engine) Tick(w Weight) {
	if e.ticks += uint32(w); e.ticks >= ticksPerPoll {
		e.tickSlow()
	}
}

func (e *Engine) tickSlow() {
	if e.ticks = 0; !e.Poll() {
		e.Miss()
	}
}

// These bound how long a loop of tests keeps a CPU that a peer may need. Even where one surely does,
// a yield takes as long as a hundred tests, and the program may be working between them. So there
// the yields start frequent, and grow rarer the longer they have brought nothing.
const (
	missesPerYield        = 1024
	missesPerCrowdedYield = 16
	missesPerUnstall      = 64
)

// Miss tells the engine that a call which does not block, such as MPI_Test, found nothing. The
// program may be waiting in a loop of such calls, so the rank gives way as a Waiter would.
func (e *Engine) Miss() {
	if e.misses++; e.misses >= e.yieldAt || door.Wanted() {
		e.missSlow()
	}
}

// MissMany is Miss for many calls at once.
func (e *Engine) MissMany() {
	e.misses += missesPerCrowdedYield - 1
	e.Miss()
}

func (e *Engine) missSlow() {
	if e.misses >= e.yieldAt {
		switch {
		case e.Crowded():
			e.yieldAt = e.misses + min(max(e.misses/8, missesPerCrowdedYield), missesPerYield)
		case e.misses < missesPerYield:
			e.yieldAt = missesPerYield
			return
		default:
			e.yieldAt = e.misses + missesPerYield
		}
		if e.misses >= missesPerUnstall && e.Unstall() {
			return
		}
	}
	if door.Wanted() {
		door.GiveWay()
	} else {
		e.yield()
	}
}

// Unstall has the source try what is too costly for every poll, and reports whether that helped.
func (e *Engine) Unstall() bool {
	e.heedQuestion()
	moved := e.Source.Unstall() //door:calls p2p\.\(\*Engine\)\.Unstall$
	if moved {
		e.Signal()
	}
	return moved
}
