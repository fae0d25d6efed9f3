package p2p

import (
	"time"

	"gompi/core/errs"
	"gompi/core/group"
	"gompi/fabric"
	"gompi/shmem"
)

// otherJobs is what an endpoint knows of processes outside its job. They are numbered after the
// job's ranks, in the order in which this rank first heard of them.
type otherJobs struct {
	host      uint64 // this process's Address.Host, once it has been needed
	addresses []Address
	procs     map[identity]group.Proc
	segments  map[uint64]*shmem.Segment // by job
	present   []group.Proc              // those on this host or at the end of a link that are not known to have exited
	nextLook  time.Duration
}

type identity struct {
	job  uint64
	rank int32
}

// An Address names a process among all jobs, and tells how to reach it. It holds no pointers, so it can
// be sent.
type Address struct {
	shmem.Address
	// Host is the same for processes that can map each other's segments.
	Host uint64
	// Network is zero if the process has not opened the network.
	Network fabric.Address
}

// OwnAddress returns this process's address.
func (e *Endpoint) OwnAddress() Address {
	if e.others.host == 0 {
		e.others.host = shmem.HostID()
	}
	a := e.AddressOf(e.self.Proc)
	member, _ := e.Member(e.self.Proc)
	a.Member, a.PID, a.FD, a.Host = int32(member), e.Segment.Card(member).PID, int32(e.Segment.FD()), e.others.host
	if e.network != nil {
		a.Network = e.network.Endpoint.Address()
	}
	return a
}

// AddressOf returns a process's address. That of a rank of this job has only its Job and Rank.
func (e *Endpoint) AddressOf(proc group.Proc) Address {
	if int(proc) >= e.JobSize() {
		return e.others.addresses[int(proc)-e.JobSize()]
	}
	return Address{Address: shmem.Address{Job: e.Segment.Job(), Rank: int32(proc)}}
}

// ProcAt returns this rank's number for the process at an address. It makes no ring yet.
func (e *Endpoint) ProcAt(a Address) group.Proc {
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
		if !e.overNetwork(a) {
			o.present = append(o.present, proc)
			_, _ = e.visit(a.Address) // map its segment while it lives, to tell later how it ended; the first send reports a failure
		}
	}
	return proc
}

// addForeign makes a ring or a link to a process of another job. If that fails, so does every send to it, but
// what it has sent can still be received.
func (e *Endpoint) addForeign(proc group.Proc) *Peer {
	a := e.AddressOf(proc)
	if e.overNetwork(a) {
		return e.addForeignLink(proc, a)
	}
	var out shmem.Sender
	segment, err := e.visit(a.Address)
	if err == nil {
		if out, err = segment.GuestSender(e.OwnAddress().Address, int(a.Member)); err == nil {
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
func (e *Endpoint) Reaches(a Address) error {
	if a.Job == e.Segment.Job() || e.overNetwork(a) {
		return nil
	}
	segment, err := shmem.Visit(a.Address)
	if err != nil {
		return err
	}
	return segment.Close()
}

// MetOtherJobs reports whether this rank knows processes of other jobs that may be alive.
func (e *Endpoint) MetOtherJobs() bool { return len(e.others.present) > 0 }
