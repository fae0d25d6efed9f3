package p2p

import (
	"slices"
	"time"

	"gompi/core/errs"
	"gompi/core/group"
	"gompi/internal/door"
	"gompi/shmem"
)

// lookInterval is how often a waiting rank checks that the processes of other jobs still run. It
// must check for itself, since the two jobs may have different launchers.
const lookInterval = 200 * time.Millisecond

// SetDone tells other jobs whether this process has finished with MPI, so that it may exit.
func (e *Endpoint) SetDone(done bool) { e.inbox.SetDone(done) }

func (e *Endpoint) noticeDepartures() (some bool) {
	if shmem.Now() >= e.others.nextLook {
		door.Ordinary(func() { some = e.ForgetDeparted() })
	}
	return some
}

// ForgetDeparted frees the rings and mappings of other jobs' processes that have exited, and
// reports whether there were any. What they sent can still be received.
func (e *Endpoint) ForgetDeparted() bool {
	o := &e.others
	if o.nextLook = shmem.Now() + lookInterval; e.Faults.Tolerant {
		o.nextLook += tolerantSleepTime - lookInterval
	}
	departed := map[identity]group.Proc{}
	stillPresent := map[uint64]bool{} // by job
	o.present = slices.DeleteFunc(o.present, func(proc group.Proc) bool {
		a := e.AddressOf(proc)
		if e.overNetwork(a) { // its link tells
			return e.Faults.Gone(proc)
		}
		if !a.Exited() {
			stillPresent[a.Job] = true
			return false
		}
		departed[identity{a.Job, a.Rank}] = proc
		return true
	})
	if len(departed) == 0 {
		return false
	}
	for r := range e.inbox.Guests() {
		if _, gone := departed[identity{r.Guest().Job, r.Guest().Rank}]; gone {
			for r.Peek() != nil {
				e.drain(r, burst)
			}
			e.bySlot[r.Slot] = nil
			e.inbox.Dismiss(r)
		}
	}
	for _, proc := range departed {
		e.reportDeparture(proc)
	}
	for job, segment := range o.segments {
		if !stillPresent[job] {
			_ = segment.Close() // there is nothing to lose
			delete(o.segments, job)
		}
	}
	return true
}

// reportDeparture tells the monitor how a process of another job has ended. If its segment was already
// out of reach when this rank first heard of it, that is not known.
func (e *Endpoint) reportDeparture(proc group.Proc) {
	a := e.AddressOf(proc)
	segment := e.others.segments[a.Job]
	e.reportExit(proc, segment == nil && e.Faults.Tolerant || segment != nil && !segment.Done(int(a.Member)))
}

// reportExit tells the monitor of a process whose exit does not by itself end the job.
func (e *Endpoint) reportExit(proc group.Proc, failed bool) {
	if e.Faults.Gone(proc) {
		return
	}
	if failed && e.Faults.Tolerant {
		e.Faults.Fail(proc)
		return
	}
	if failed && e.PeerFailed != nil {
		e.PeerFailed(proc)
	}
	e.Faults.Left(proc, errs.New(errs.ProcAborted, "process %d, of another job, has exited", int(e.AddressOf(proc).PID)))
}
