package watch

import (
	"cmp"
	"math"
	"time"

	"golang.org/x/sys/unix"

	"gompi/core/p2p"
	"gompi/diag"
	"gompi/internal/door"
	"gompi/shmem"
)

const (
	// beatsForProof allows for a beat that was under way at the first reading, and for a thread whose
	// poll before the next came too early.
	beatsForProof = 3
	// shortestBeat keeps a storm of signals, each of which ends a sleep, from causing work.
	shortestBeat = 200 * time.Millisecond
	// patience is how long the ranks of a deadlock have to say what they wait for.
	patience = time.Second
)

// A Witness knows the rank as the program sees it.
type Witness interface {
	// Call describes the current thread's call. It reports false on a thread of the library's own.
	Call() (diag.Call, bool)
	// Statement describes all else.
	Statement() diag.Statement
	// Idle is called a few times a second during a long wait.
	Idle()
	// Deadlocked is called on one rank of the job: at most once with a snapshot that is in doubt, and
	// once with one that is not.
	Deadlocked(*diag.Snapshot)
}

// A Watch is one rank's part in finding deadlocks.
type Watch struct {
	// Inspect, if set, replaces the look at the process's threads, for a program whose own runtime
	// schedules them. It says why the rank may yet go on, or else whether only a signal could make it.
	Inspect func(sleepers map[int]bool) (doubt string, takesSignals bool)

	messages  *p2p.Endpoint
	segment   *shmem.Segment
	member    int
	waitState *shmem.WaitState
	witness   Witness

	activity int
	sleepers map[int]bool // the threads seen asleep in this idle period; true if since the last beat
	still    stillness    // what the process looked like at the last beat
	nextBeat time.Time
	reading  []pulse // of each member, while this rank suspects a deadlock
	proven   bool
	warned   bool           // of a deadlock that a signal might end
	alarm    shmem.WakeWord // never woken: a sleep on it lets the other threads answer

	answer answer
	hosts
}

type pulse struct{ period, beats uint64 }

// Start has the rank watched for as long as it lives.
func Start(messages *p2p.Endpoint, witness Witness) *Watch {
	w := &Watch{messages: messages, segment: messages.Segment, witness: witness, sleepers: map[int]bool{}}
	w.member, _ = messages.Member(messages.Self().Proc)
	w.waitState = w.segment.WaitState(w.member)
	messages.Progress.Watch(w, w.waitState)
	if messages.Spans() {
		w.joinHosts()
	}
	return w
}

// StillWaiting is for package progress.
func (w *Watch) StillWaiting(activity int) {
	if activity != w.activity {
		w.activity, w.still = activity, stillness{}
		clear(w.sleepers)
		if w.messages.Spans() { // its sleeps are so short that most waits get here
			w.nextBeat = time.Now().Add(shortestBeat)
		}
	}
	w.sleepers[door.ThreadID()] = true
	if time.Now().Before(w.nextBeat) {
		return
	}
	for _, lately := range w.sleepers {
		if !lately {
			return
		}
	}
	w.nextBeat = time.Now().Add(shortestBeat)
	door.Collect() // a wait may last for days
	w.witness.Idle()
	if w.proven || !w.messages.Settings.Deadlock || !w.segment.AllAsleep() || !w.beat() || !w.leads() {
		return
	}
	if w.messages.Spans() {
		w.speakForHost()
	} else if w.deadlocked() {
		if wakers := w.wakers(); len(wakers) == 0 || !w.warned {
			w.proven, w.warned = len(wakers) == 0, true
			w.report(wakers)
		}
	}
}

// wakers returns, by member, the signals whose handlers could wake a parked thread.
func (w *Watch) wakers() map[int]unix.Signal {
	wakers := map[int]unix.Signal{}
	for member := range w.segment.Members() {
		if s := w.segment.WaitState(member).Waker.Load(); s != 0 && !w.segment.Left(member) {
			wakers[member] = unix.Signal(s)
		}
	}
	return wakers
}

func (w *Watch) report(wakers map[int]unix.Signal) {
	snapshot := diag.Inquire(w.segment, patience, func() {
		w.Asked()
		w.alarm.Sleep(w.alarm.Arm(), time.Millisecond)
	})
	explain(snapshot, wakers)
	w.witness.Deadlocked(snapshot)
}

// explain makes the snapshot of one host that of a deadlock.
func explain(snapshot *diag.Snapshot, wakers map[int]unix.Signal) {
	for i := range snapshot.Statements {
		if s := &snapshot.Statements[i]; s.Calls != nil {
			s.Remark = "" // the question itself woke some thread
		}
	}
	for member, s := range wakers {
		snapshot.Statements[member].Remark = "may yet go on, if its handler for " + cmp.Or(unix.SignalName(s), "a signal") + " wakes another thread"
	}
	snapshot.InDoubt = len(wakers) > 0
}

// beat adds one if the rank is certainly stuck, and reports whether it did.
func (w *Watch) beat() bool {
	still, doubt := w.inspect(w.sleepers)
	var settled bool
	if still.sent, still.received, settled = w.messages.NetworkTraffic(); doubt != "" || !settled {
		w.still = stillness{}
		return false
	}
	if still != w.still {
		w.still = still
		w.waitState.Waker.Store(int32(still.waker))
		w.waitState.Sent.Store(still.sent)
		w.waitState.Received.Store(still.received)
		w.waitState.IdlePeriod.Add(1)
	}
	w.waitState.Beats.Add(1)
	for thread := range w.sleepers {
		w.sleepers[thread] = false
	}
	return true
}

// leads reports whether this is the first rank that has not left.
func (w *Watch) leads() bool {
	for member := range w.member {
		if !w.segment.Left(member) {
			return false
		}
	}
	return true
}

// deadlocked reads every wait state. It takes a new first reading whenever some idle period has changed.
func (w *Watch) deadlocked() bool {
	enough := true
	for member := range w.segment.Members() {
		// In this order, the beats are never those of a later idle period.
		beats, period := w.segment.WaitState(member).Beats.Load(), w.periodOf(member)
		if w.reading == nil || period != w.reading[member].period {
			w.read()
			return false
		}
		enough = enough && (period == left || beats >= w.reading[member].beats+beatsForProof)
	}
	return enough
}

// read counts beats only from a moment at which every idle period that it saw had begun.
func (w *Watch) read() {
	w.reading = make([]pulse, w.segment.Members())
	for member := range w.reading {
		w.reading[member].period = w.periodOf(member)
	}
	for member := range w.reading {
		w.reading[member].beats = w.segment.WaitState(member).Beats.Load()
	}
}

// left is the idle period of a rank that has exited in good order.
const left = math.MaxUint64

func (w *Watch) periodOf(member int) uint64 {
	if w.segment.Left(member) {
		return left
	}
	return w.segment.WaitState(member).IdlePeriod.Load()
}
