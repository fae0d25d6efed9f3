package p2p

import (
	"gompi/core/group"
	"gompi/core/progress"
	"gompi/fabric"
	"gompi/internal/door"
	"gompi/shmem"
	"gompi/shmem/topology"
)

// A Peer is another process, or this one, as an engine knows it.
type Peer struct {
	out      shmem.Sender
	maxShort int // the largest message that goes to it in one packet
	backlog  backlog

	// Proc is the number that groups know the process by.
	Proc group.Proc
	// Host numbers the hosts of this job, the same on all its ranks. It is -1 in another job.
	Host int
	// Local says that the peer can map blocks of this rank's Segment. Otherwise only messages reach it.
	Local bool
	// Place says where a local peer runs.
	Place topology.Place
	// Memory is a local peer's private memory. It refuses everything for any other peer.
	Memory shmem.Remote

	endpoint *Endpoint
	link     *fabric.Link    // in place of rings, to a rank on another host
	in       *shmem.Receiver // nil until it has sent something
	job      progress.Job
	fragment int   // the usual payload of its data packets
	lost     error // why a process of another job cannot be reached

	eagerTo destination // of the data that it is pushing

	held        int // the part of Counters.UnexpectedBytes that it sent
	congested   bool
	cancellable door.Map[transferID, *Message] // its queued offers that a cancellation has looked at
	pulled      uint32                         // how many packetPulledFIN it has sent
	longSends   int                            // to it, under way
	streaming   int                            // its sends that are in Endpoint.accepted
	tickets     tickets
}

// Peer returns a process that some group names.
func (e *Endpoint) Peer(proc group.Proc) *Peer {
	if p := e.peers[proc]; p != nil {
		return p
	}
	return e.newPeer(proc)
}

func (e *Endpoint) newPeer(proc group.Proc) (p *Peer) {
	door.Ordinary(func() {
		switch {
		case int(proc) >= e.JobSize():
			p = e.addForeign(proc)
		case e.Card(proc) == nil:
			p = e.addRemote(proc)
		default:
			p = e.addMember(proc, e.self.Proc)
		}
	})
	return p
}

func (e *Endpoint) addMember(proc, self group.Proc) *Peer {
	member, _ := e.Member(proc)
	card := e.Segment.Card(member)
	p := e.addPeer(proc, e.inbox.Sender(member))
	p.Host = e.HostOf(proc)
	p.Local = p.Host == e.HostOf(self)
	p.Place = card.Place
	if p.Local && e.kernelCopy != kernelCopyNever {
		p.Memory = shmem.RemoteOf(card)
	}
	return p
}

func (e *Endpoint) addPeer(proc group.Proc, out shmem.Sender) *Peer {
	p := &Peer{out: out, Proc: proc, Host: -1, endpoint: e, fragment: out.Geometry().MaxPayload()}
	p.maxShort = min(p.fragment, e.eagerLimit)
	p.job.Task = p
	e.peers[proc] = p
	return p
}

// HostOf returns Peer(proc).Host without making the peer.
func (e *Endpoint) HostOf(proc group.Proc) int {
	if int(proc) >= e.JobSize() {
		return -1
	}
	if e.network != nil {
		return e.network.Hosts[proc]
	}
	return int(proc) * min(e.Settings.Hosts, e.JobSize()) / e.JobSize()
}

// Wake rouses a local peer after a change to shared memory that it may be waiting for.
func (p *Peer) Wake() { p.out.WakeWord().Wake() }

// WakeWordOf returns what Wake would ring for a rank on this host, without making the peer and its rings.
func (e *Endpoint) WakeWordOf(proc group.Proc) *shmem.WakeWord {
	member, _ := e.Member(proc)
	return e.Segment.WakeWord(member)
}

// sender returns the peer that writes a ring.
func (e *Endpoint) sender(r *shmem.Receiver) *Peer {
	if p := e.bySlot[r.Slot]; p != nil {
		return p
	}
	return e.senderSlow(r)
}

func (e *Endpoint) senderSlow(r *shmem.Receiver) *Peer {
	var proc group.Proc
	if r.Slot < e.Segment.Members() {
		proc = group.Proc(e.Segment.Card(r.Slot).Rank)
	} else {
		door.Ordinary(func() { proc = e.ProcAt(r.Guest()) })
	}
	p := e.Peer(proc)
	p.in, e.bySlot[r.Slot] = r, p
	return p
}
