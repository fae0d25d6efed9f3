package p2p

import (
	"gompi/core/group"
	"gompi/core/progress"
	"gompi/internal/door"
	"gompi/shmem"
	"gompi/shmem/topology"
)

// A Peer is an endpoint's state for one process that it talks to, which may be its own.
type Peer struct {
	out       shmem.Sender // the ring to it; closed if it is on another host or has exited
	maxFast   int          // the largest message that TrySend puts in that ring, or -1 for none
	maxShort  int          // the largest message that goes to it in one packet
	backlog   backlog
	transport transport

	// Proc is the number that groups know the process by.
	Proc group.Proc
	// Host is the number of the peer's host, the same on all ranks of the job. It is -1 for a
	// process of another job.
	Host int
	// Local says that the peer can map blocks of this rank's Segment. Otherwise only messages reach it.
	Local bool
	// Place says where a local peer runs.
	Place topology.Place
	// Memory reaches a local peer's private memory through the kernel. For other peers it refuses
	// every copy.
	Memory shmem.Remote

	endpoint *Endpoint
	in       *shmem.Receiver // the ring from it; nil until it has sent something
	job      progress.Job    // flushes the backlog
	fragment int             // the largest payload of a data packet
	lost     error           // why the process cannot be reached, if it cannot
	ignored  bool            // it is gone, and all that it had sent by then has been taken
	notice   []uint64        // what has come so far of its next notice

	eagerTo destination // where the data of its current eager message go

	held        int                            // the part of Counters.UnexpectedBytes that it sent
	congested   bool                           // this rank has put it under back-pressure
	cancellable door.Map[transferID, *Message] // its unexpected RTSs; filled only by onCancel
	pulled      uint32                         // the count of its packetPulledFINs
	longSends   int                            // our sends to it of several packets that are under way
	streaming   int                            // its messages whose receives are in Endpoint.accepted
	sharingCopy bool                           // some thread is in a shared copy with it, of which a ring has one at a time
	tickets     tickets
}

// Peer returns the peer for a process, and makes it at first use.
func (e *Endpoint) Peer(proc group.Proc) *Peer {
	if p := e.peers[proc]; p != nil {
		return p
	}
	return e.newPeer(proc)
}

// newPeer makes a peer at first contact, and chooses its transport.
func (e *Endpoint) newPeer(proc group.Proc) (p *Peer) {
	door.Ordinary(func() {
		switch {
		case int(proc) >= e.JobSize():
			p = e.addForeign(proc)
		case e.Card(proc) != nil:
			p = e.addMember(proc, e.self.Proc)
		default:
			p = e.addLinked(proc, e.network.Endpoint.Link(int(proc)))
		}
	})
	return p
}

func (e *Endpoint) addMember(proc, self group.Proc) *Peer {
	member, _ := e.Member(proc)
	card := e.Segment.Card(member)
	p := e.addPeer(proc, e.inbox.Sender(member))
	p.Local, p.Place = p.Host == e.HostOf(self), card.Place
	if p.Local && e.Settings.KernelCopy != "never" {
		p.Memory = shmem.RemoteOf(card)
	}
	return p
}

func (e *Endpoint) addPeer(proc group.Proc, out shmem.Sender) *Peer {
	p := &Peer{out: out, Proc: proc, Host: e.HostOf(proc), endpoint: e, fragment: out.Geometry().MaxPayload()}
	p.maxShort = min(p.fragment, e.eagerLimit)
	p.transport, p.maxFast, p.job.Task = (*rings)(p), p.maxShort, p
	e.peers[proc] = p
	return p
}

// HostOf returns Peer(proc).Host without making the peer.
func (e *Endpoint) HostOf(proc group.Proc) int {
	if int(proc) >= e.JobSize() {
		return -1
	}
	if e.Spans() {
		return e.network.Hosts[proc]
	}
	return int(proc) * min(e.Settings.Hosts, e.JobSize()) / e.JobSize()
}

// Wake wakes a local peer after a change to shared memory that it may be waiting for.
func (p *Peer) Wake() { p.out.WakeWord().Wake() }

// WakeWordOf returns the wake-up word of a rank on this host, without making the peer and its
// rings.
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
		door.Ordinary(func() { proc = e.ProcAt(Address{Address: r.Guest()}) })
	}
	p := e.Peer(proc)
	p.in, e.bySlot[r.Slot] = r, p
	return p
}
