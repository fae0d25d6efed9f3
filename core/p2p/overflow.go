package p2p

import (
	"time"

	"golang.org/x/sys/unix"

	"gompi/core/datatype"
	"gompi/core/progress"
	"gompi/internal/door"
	"gompi/internal/mem"
	"gompi/shmem"
)

// Back-pressure alone would deadlock a program that sends more than the limit before it posts a
// receive. Such a program is unsafe by the standard, but common. So a rank that waits in vain while
// it holds a sender back raises its limit, and fetches the messages that were deferred.

const (
	// overflowDelay is how long a rank waits before it raises its limit, unless all ranks are
	// asleep.
	overflowDelay = time.Second
	leastRaise    = 1 << 20
)

type overflow struct {
	extra    int           // how far the limit is above the setting
	deferred bool          // a deferred message may be queued
	held     int           // Counters.UnexpectedBytes at the last check
	since    time.Duration // when that last shrank, or 0
	refused  bool          // there was no memory for the last raise
}

// unexpectedLimit returns how many bytes of unexpected messages the rank holds before
// back-pressure.
func (e *Endpoint) unexpectedLimit() int { return e.Settings.UnexpectedLimit + e.overflow.extra }

// Overfull returns the bytes of unexpected messages that the rank holds, if a sender is blocked
// because there is no memory to hold more. Otherwise it returns 0.
func (e *Endpoint) Overfull() int {
	if e.overflow.deferred && e.overflow.refused {
		return e.Counters.UnexpectedBytes
	}
	return 0
}

// takeMore raises the limit if the rank seems stuck, and reports whether it then fetched any
// message.
func (e *Endpoint) takeMore() (fetched bool) {
	o, held := &e.overflow, e.Counters.UnexpectedBytes
	if held < e.Settings.UnexpectedLimit/2 {
		o.extra = 0
	}
	if !o.deferred || e.Progress.InBackground() { // a program that computes is not stuck
		return false
	}
	now := shmem.Now()
	if o.since == 0 || held < o.held {
		o.since = now
	}
	if o.held = held; now-o.since >= overflowDelay || e.allAsleep() {
		o.since = 0
		door.Ordinary(func() { fetched = e.fetchDeferred() })
	}
	return fetched
}

// allAsleep reports whether every process that could send to this one sleeps in MPI.
func (e *Endpoint) allAsleep() bool { return !e.Spans() && !e.MetOtherJobs() && e.Segment.AllAsleep() }

func (e *Endpoint) fetchDeferred() (fetched bool) {
	for m := e.unexpected.first; m != nil; m = m.next {
		if !m.rts.deferred || m.from.ignored {
			continue
		}
		if !fetched && !e.raiseLimit() || e.Counters.UnexpectedBytes > e.unexpectedLimit() || !e.fetch(m) {
			return fetched
		}
		fetched = true
	}
	e.overflow.deferred = false
	return fetched
}

// raiseLimit lets the rank hold twice what it does now, if there is memory for that.
func (e *Endpoint) raiseLimit() bool {
	held := e.Counters.UnexpectedBytes
	more := max(held, leastRaise)
	if e.overflow.refused = !e.affords(more); e.overflow.refused {
		return false
	}
	e.overflow.extra = max(held+more-e.Settings.UnexpectedLimit, e.overflow.extra)
	for _, p := range e.congested {
		p.setCongested(false)
	}
	e.congested = e.congested[:0]
	return true
}

// affords reports whether the rank can hold more bytes of messages. They must stay within half the
// host's memory, and the kernel must grant three times as much, for the arena's rounding and the
// collector.
func (e *Endpoint) affords(more int) bool {
	var host unix.Sysinfo_t
	if unix.Sysinfo(&host) == nil && e.Counters.UnexpectedBytes+more > int(host.Totalram)*int(host.Unit)/2 {
		return false
	}
	room, errno := mem.Map(3 * more)
	if errno == 0 {
		mem.Unmap(room, 3*more)
	}
	return errno == 0
}

// A fetch receives a deferred message into the library's memory, while the message keeps its place in the queue.
type fetch struct {
	job      progress.Job
	message  *Message
	transfer *Transfer
	taker    *Transfer // the receive that has matched the message meanwhile
	takerID  transferID
}

func (e *Endpoint) fetch(m *Message) bool {
	size := m.rts.size
	if size > 0 {
		if m.data = e.Arena.Alloc(size); m.data == 0 {
			e.overflow.refused = true
			return false
		}
	}
	m.forgetRTS()
	rts := m.rts
	m.rts.deferred, m.rts.eager = false, true
	e.Counters.UnexpectedBytes += size
	m.from.held += size

	t := e.newRecv(m.envelope, datatype.Bytes(m.data, size), nil)
	m.fetch = &fetch{message: m, transfer: t}
	m.fetch.job.Task, t.Then = m.fetch, &m.fetch.job
	t.stage, t.peer, t.length = receiving, m.from, size
	t.accept(&rts)
	return true
}

// Advance implements progress.Task. It is called once, when the transfer is complete.
func (f *fetch) Advance() bool {
	m, e := f.message, f.transfer.endpoint
	if m.fetch = nil; f.transfer.Finish() == nil {
		m.arrived = m.rts.size
	}
	if t := f.taker; t != nil {
		if t.id == f.takerID && t.unpack(m.data, m.arrived) { // unless the sender's exit has failed it
			t.complete()
		}
		e.discard(m)
	}
	return true
}
