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
	o.nextLook = shmem.Now() + lookInterval
	departed := map[identity]group.Proc{}
	stillPresent := map[uint64]bool{} // by job
	o.present = slices.DeleteFunc(o.present, func(proc group.Proc) bool {
		a := e.AddressOf(proc)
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
		e.abandon(proc)
	}
	for job, segment := range o.segments {
		if !stillPresent[job] {
			_ = segment.Close() // there is nothing to lose
			delete(o.segments, job)
		}
	}
	return true
}

// abandon fails whatever is under way with a process that has exited, and every later send to it.
func (e *Endpoint) abandon(proc group.Proc) {
	a := e.AddressOf(proc)
	if segment := e.others.segments[a.Job]; segment != nil && !segment.Done(int(a.Member)) && e.PeerFailed != nil {
		e.PeerFailed(proc)
	}
	p := e.peers[proc]
	if p == nil {
		p = e.addPeer(proc, shmem.Closed())
	}
	p.out.Close()
	p.lost = errs.New(errs.ProcAborted, "process %d, of another job, has exited", int(a.PID))
	p.backlog = backlog{listed: p.backlog.listed}
	p.flush()
	for _, t := range e.transfers {
		if t.peer == p && t.stage > posted {
			if t.stage == pullable {
				e.removePullable(t)
			}
			t.Status.Err = p.lost
			t.complete()
		}
	}
}
