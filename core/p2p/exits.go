package p2p

import (
	"os"
	"time"

	"golang.org/x/sys/unix"

	"gompi/core/errs"
	"gompi/core/group"
	"gompi/core/progress"
	"gompi/internal/door"
	"gompi/shmem"
)

// This file tells the endpoint's monitor which ranks of this host have exited, and cuts the endpoint off
// from any process that has. departure.go finds the exits of other jobs, and package fabric those of other hosts.

const (
	// tolerantSleepTime replaces sleepTime in a job that outlives its ranks, since a death wakes nobody.
	tolerantSleepTime = 10 * time.Millisecond
	// pollsPerLook is how many polls pass before a rank of such a job asks whether to look for exits.
	pollsPerLook = 16
)

// An exitWatch is the endpoint as its monitor and the progress loop see it.
type exitWatch struct {
	endpoint *Endpoint
	job      progress.Job
	known    int // Segment.Exits when the monitor was last told
}

// TolerateFailures makes this rank's death known to the others on its host.
func (e *Endpoint) TolerateFailures() error { return e.inbox.ShowLife() }

// look tests which ranks of the host still run, unless some rank has just done so.
func (e *Endpoint) look() {
	if e.Segment.LookDue() {
		door.Ordinary(e.Segment.Look)
	}
	e.exits.heed()
}

// heed has the next poll report the exits that some rank has found.
func (x *exitWatch) heed() {
	if x.endpoint.Segment.Exits() != x.known {
		x.endpoint.Progress.Schedule(&x.job)
	}
}

// Advance implements progress.Task.
func (x *exitWatch) Advance() bool {
	door.Ordinary(x.report)
	return true
}

func (x *exitWatch) report() {
	e := x.endpoint
	if e.Segment.Exits() == x.known {
		return
	}
	x.known = e.Segment.Exits()
	for member := range e.Segment.Members() {
		switch proc := group.Proc(e.Segment.Card(member).Rank); {
		case !e.Segment.Exited(member) || e.Faults.Gone(proc):
		case e.Segment.Done(member):
			e.Faults.Left(proc, errs.New(errs.ProcAborted, "rank %d of MPI_COMM_WORLD has finalized and exited", int(proc)))
		default:
			e.Faults.Fail(proc)
		}
	}
}

// NoticeExits tells the monitor of the exits on this host. It runs no other background job, so a spin
// that must not make progress may call it. It needs the ordinary door.
func (e *Endpoint) NoticeExits() {
	e.look()
	e.exits.report()
}

// LookForFailures brings the monitor up to date, for a program that asks. It needs the ordinary door.
func (e *Endpoint) LookForFailures() {
	if e.Faults.Tolerant {
		e.NoticeExits()
		e.noticeDepartures()
		e.Progress.Poll()
	}
}

// hasExited is for a spin in the middle of handling a packet, which must not take others from a ring.
func (p *Peer) hasExited() bool {
	e := p.endpoint
	if !e.Faults.Tolerant {
		return false
	}
	e.look()
	member, _ := e.Member(p.Proc)
	return e.Segment.Exited(member)
}

// Notify implements fault.Transport. A notice is a few words, and each takes a control packet.
func (x *exitWatch) Notify(to group.Proc, notice []uint64) {
	p := x.endpoint.Peer(to)
	for i, word := range notice {
		p.sendControl(packetNotice, transferID(word), transferID(len(notice)-1-i))
	}
}

// Disconnect implements fault.Transport.
func (x *exitWatch) Disconnect(proc group.Proc, reason error) {
	e := x.endpoint
	if proc == e.self.Proc {
		_, _ = os.Stderr.WriteString("gompi: this rank has been silent for too long, and the others go on without it\n")
		_ = unix.Kill(os.Getpid(), unix.SIGKILL)
	}
	if member, here := e.Member(proc); here && int(proc) < e.jobSize {
		e.Segment.Expel(member)
		e.inbox.Recheck(member)
	} else if int(proc) < e.jobSize {
		e.network.Endpoint.Link(int(proc)).Close()
	}
	e.answerDoorbells()
	p := e.peers[proc]
	if p == nil {
		p = e.addPeer(proc, shmem.Closed())
	}
	if l, linked := p.transport.(link); linked && l.Foreign() {
		l.Close()
	}
	for p.in != nil && p.in.Peek() != nil {
		e.drain(p.in, burst)
	}
	p.abandon(reason)
}

// abandon fails whatever is under way with a process that is gone, and every later send to it.
func (p *Peer) abandon(reason error) {
	e := p.endpoint
	if int(p.Proc) >= e.jobSize {
		p.out.Close() // the rings between members stay in place
	}
	p.out, p.maxFast, p.lost, p.ignored = shmem.Closed(), -1, reason, true
	p.backlog = backlog{listed: p.backlog.listed}
	p.flush()
	for _, t := range e.transfers {
		if t.peer != p || t.stage <= copying {
			continue
		}
		switch t.stage {
		case pullable:
			e.removePullable(t)
		case recallable:
			e.recallable.unlist(t)
		default:
		}
		t.ticket = 0
		t.fail(reason)
	}
}
