package p2p

import (
	"time"

	"gompi/core/errs"
	"gompi/core/group"
	"gompi/shmem"
)

// otherJobs is what an endpoint knows of processes outside its job. They are numbered after the
// job's ranks, in the order in which this rank first heard of them.
type otherJobs struct {
	addresses []shmem.Address
	procs     map[identity]group.Proc
	segments  map[uint64]*shmem.Segment // by job
	present   []group.Proc              // those not known to have exited
	nextLook  time.Duration
}

type identity struct {
	job  uint64
	rank int32
}

// AddressOf returns the name by which any process can find proc. It holds no pointers, so it can be
// sent.
func (e *Endpoint) AddressOf(proc group.Proc) shmem.Address {
	if int(proc) >= e.JobSize() {
		return e.others.addresses[int(proc)-e.JobSize()]
	}
	a := shmem.Address{Job: e.Segment.Job(), Rank: int32(proc)}
	if member, here := e.Member(proc); here {
		a.Member, a.PID, a.FD = int32(member), e.Segment.Card(member).PID, e.Segment.FDOf(member)
	}
	return a
}

// ProcAt returns this rank's number for the process at an address. It makes no ring yet.
func (e *Endpoint) ProcAt(a shmem.Address) group.Proc {
	if a.Job == e.Segment.Job() {
		return group.Proc(a.Rank)
	}
	o := &e.others
	proc, known := o.procs[identity{a.Job, a.Rank}]
	if !known {
		if o.procs == nil {
			o.procs, o.segments = map[identity]group.Proc{}, map[uint64]*shmem.Segment{}
		}
		proc = group.Proc(len(e.peers))
		o.procs[identity{a.Job, a.Rank}] = proc
		o.addresses, e.peers = append(o.addresses, a), append(e.peers, nil)
		o.present = append(o.present, proc)
		_, _ = e.visit(a) // map its segment while it lives, to tell later how it ended; the first send reports a failure
	}
	return proc
}

// addForeign makes a ring to a process of another job. If that fails, so does every send to it, but
// what it has sent can still be received.
func (e *Endpoint) addForeign(proc group.Proc) *Peer {
	a := e.AddressOf(proc)
	var out shmem.Sender
	segment, err := e.visit(a)
	if err == nil {
		if out, err = segment.GuestSender(e.AddressOf(e.self.Proc), int(a.Member)); err == nil {
			return e.addPeer(proc, out)
		}
	}
	p := e.addPeer(proc, shmem.Closed())
	p.lost = errs.New(errs.ProcAborted, "%s", err.Error())
	return p
}

// visit returns the segment of another job, and maps it at first use.
func (e *Endpoint) visit(a shmem.Address) (segment *shmem.Segment, err error) {
	if segment = e.others.segments[a.Job]; segment == nil {
		if segment, err = shmem.Visit(a); err == nil {
			e.others.segments[a.Job] = segment
		}
	}
	return segment, err
}

// Reaches returns an error unless messages can be sent to the process at an address.
func (e *Endpoint) Reaches(a shmem.Address) error {
	if a.Job == e.Segment.Job() || e.others.segments[a.Job] != nil {
		return nil
	}
	segment, err := shmem.Visit(a)
	if err != nil {
		return err
	}
	return segment.Close()
}

// MetOtherJobs reports whether this rank knows processes of other jobs that may be alive.
func (e *Endpoint) MetOtherJobs() bool { return len(e.others.present) > 0 }
