package fault

import (
	"slices"
	"time"

	"gompi/core/errs"
	"gompi/core/group"
	"gompi/core/progress"
	"gompi/internal/door"
	"gompi/shmem"
)

// A Transport is what a monitor needs of the layer that carries messages.
type Transport interface {
	// Notify sends a notice, without waiting. It arrives in order, unless one of the two processes exits.
	Notify(to group.Proc, notice []uint64)
	// Disconnect receives what a process has sent so far, and ends all else under way with it. If that
	// is this process, which the others have given up on, Disconnect does not return.
	Disconnect(p group.Proc, reason error)
}

// grace is how long collectives go on after a member has failed, unless they need that member. A rank
// that dies just after a barrier has done its part, and should not fail it for the slower ranks.
const grace = 40 * time.Millisecond

// A Monitor is one rank's knowledge of failures and revocations. Its methods are for the ordinary door,
// unless they say otherwise.
type Monitor struct {
	// Troubled says that some process has failed or some communicator was revoked. Until then, it is
	// all that a guard reads.
	Troubled bool
	// Tolerant says that the job goes on when a process fails.
	Tolerant bool

	loop      *progress.Loop
	transport Transport
	self      group.Proc
	job       progress.Job
	inbox     []notice
	observers []func()

	// version counts the changes that can affect a domain, and reviewed is the last that the observers saw.
	version, reviewed int
	exits             []error // by process: why it is gone, or nil
	failures          []failure
	overdue           int          // how many of the failures are past their grace
	void              map[ID]error // why a domain, or its collectives, can no longer be used

	gossip
	agreements map[ID]*agreement
	owed       []question        // the questions of other ranks that this one has yet to answer
	unanswered map[question]bool // of Quiesce
}

type failure struct {
	proc     group.Proc
	deadline time.Duration // the end of its grace
}

// Init prepares a monitor, which must not be copied afterwards.
func (m *Monitor) Init(loop *progress.Loop, transport Transport, self group.Proc, tolerant bool) {
	*m = Monitor{
		Tolerant: tolerant, loop: loop, transport: transport, self: self,
		void: map[ID]error{}, agreements: map[ID]*agreement{}, unanswered: map[question]bool{},
	}
	m.job.Task = m
}

// Observe has the progress loop call review after every change. It must not wait.
func (m *Monitor) Observe(review func()) { m.observers = append(m.observers, review) }

// Gone reports whether a process has exited, in good order or not. It works behind either door.
func (m *Monitor) Gone(p group.Proc) bool { return m.exitOf(p) != nil }

func (m *Monitor) exitOf(p group.Proc) error {
	if int(p) < len(m.exits) {
		return m.exits[p]
	}
	return nil
}

func (m *Monitor) hasFailed(p group.Proc) bool {
	return m.Gone(p) && slices.ContainsFunc(m.failures, func(f failure) bool { return f.proc == p })
}

// Left records that a process has exited after it finished with MPI.
func (m *Monitor) Left(p group.Proc, reason error) {
	if !m.Gone(p) {
		m.remove(p, reason)
	}
}

// Fail records that a process has failed.
func (m *Monitor) Fail(p group.Proc) {
	if !m.Gone(p) {
		m.remove(p, errs.New(errs.ProcFailed, "a process has failed; MPIX_Comm_get_failed tells which, and MPIX_Comm_shrink leaves it out"))
		m.failures = append(m.failures, failure{p, shmem.Now() + grace})
		m.Troubled = true
	}
}

func (m *Monitor) remove(p group.Proc, reason error) {
	m.transport.Disconnect(p, reason)
	for len(m.exits) <= int(p) {
		m.exits = append(m.exits, nil)
	}
	m.exits[p] = reason
	m.Review()
}

// Review makes every domain out of date, and has the observers called. It follows each change, and the start
// of an operation that an earlier change has doomed. It works behind either door.
func (m *Monitor) Review() {
	m.version++
	m.loop.Schedule(&m.job)
}

// Advance is for the progress loop.
func (m *Monitor) Advance() bool {
	for m.overdue < len(m.failures) && shmem.Now() >= m.failures[m.overdue].deadline {
		m.overdue++
		m.version++
	}
	if m.overdue < len(m.failures) {
		m.loop.Schedule(&m.job)
	}
	if len(m.owed) > 0 {
		door.Ordinary(m.answer)
	}
	if len(m.inbox) == 0 && m.reviewed == m.version {
		return false
	}
	door.Ordinary(m.catchUp)
	return true
}

func (m *Monitor) catchUp() {
	for len(m.inbox) > 0 {
		n := m.inbox[0]
		m.inbox = m.inbox[1:]
		m.handle(n)
	}
	if m.reviewed == m.version {
		return
	}
	m.reviewed = m.version
	m.spreadFailures()
	for _, a := range m.agreements {
		a.advance()
	}
	for _, review := range m.observers {
		review()
	}
}
