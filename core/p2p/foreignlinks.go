package p2p

import (
	"time"

	"gompi/core/errs"
	"gompi/core/group"
	"gompi/fabric"
	"gompi/internal/mem"
	"gompi/shmem"
)

// This file opens and closes links to processes of other jobs on other hosts. Each end's first packet is a
// hello with its address, since the other may not have been told of it yet. Its last is a goodbye, and a
// link that falls silent without one means that the process has failed. All of this needs the ordinary door.

// overNetwork reports whether a process of another job is reached by a link. Both ends get the same answer.
func (e *Endpoint) overNetwork(a Address) bool {
	if e.network == nil || a.Network.Provider == 0 {
		return false
	}
	own := e.OwnAddress()
	return a.Host != own.Host && a.Network.Provider == own.Network.Provider
}

// Watch makes sure that this rank will notice the exit of a process of another job.
func (e *Endpoint) Watch(proc group.Proc) {
	if e.overNetwork(e.AddressOf(proc)) {
		e.Peer(proc)
	}
}

func (e *Endpoint) addForeignLink(proc group.Proc, a Address) *Peer {
	l := e.network.Endpoint.ForeignLink(a.Job, int(a.Rank))
	p := e.addLinked(proc, l)
	payload := p.reserve(mem.SizeOf[Address]())
	if payload == 0 {
		p.lost = errs.New(errs.NoMem, "there is no memory for a link to another job; raise `ulimit -l`")
		return p
	}
	l.Resolve(int(proc), a.Network)
	*mem.At[Address](payload) = e.OwnAddress()
	p.publish(packetHello, 0, 0, mem.SizeOf[Address]())
	e.others.present = append(e.others.present, proc)
	return p
}

// onGreeting consumes a hello or a goodbye.
func (e *Endpoint) onGreeting(packet *fabric.Packet) {
	l, kind, from := packet.Link(), packet.Header().Kind, *mem.At[Address](packet.Payload())
	e.network.Endpoint.Consume(packet)
	if kind == packetHello {
		proc := e.ProcAt(from)
		e.others.addresses[int(proc)-e.JobSize()] = from
		e.Peer(proc)
		return
	}
	l.Acknowledge()
	e.reportExit(group.Proc(l.Rank), false)
}

// SayGoodbye tells the linked processes of other jobs that this one has finished with MPI. It returns when
// each has taken all that it was sent, or has gone, and reports whether there were any. One that is no longer
// connected has only a moment, since its fate must not hold this one up.
func (e *Endpoint) SayGoodbye(connected func(group.Proc) bool) (some bool) {
	const moment = time.Second
	var told []*Peer
	for _, p := range e.peers[e.JobSize():] {
		if p == nil {
			continue
		}
		if _, linked := p.transport.(link); linked {
			if some = true; p.lost == nil {
				p.sendControl(packetGoodbye, 0, 0)
				told = append(told, p)
			}
		}
	}
	w, deadline := e.Progress.Waiter(), shmem.Now()+moment
	for _, p := range told {
		for p.lost == nil && (p.backlog.listed || !p.transport.(link).Acknowledged()) && (shmem.Now() < deadline || connected(p.Proc)) {
			w.Step()
		}
	}
	return some
}
