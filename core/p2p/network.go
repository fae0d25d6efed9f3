package p2p

import (
	"slices"
	"time"

	"gompi/core/group"
	"gompi/fabric"
	"gompi/internal/mem"
	"gompi/shmem"
)

const (
	// networkSleepTime is how long a rank of a job that spans hosts sleeps at a time: the network rings no bell.
	networkSleepTime = 500 * time.Microsecond
	// stagingLimit is the largest message that comes in bulk by way of scratch memory, when its
	// receive is scattered or folds. A larger one comes in packets.
	stagingLimit = 8 << 20
)

// A Network is the part of a job that is on other hosts.
type Network struct {
	Endpoint *fabric.Endpoint
	// Hosts has the host of each rank of the job.
	Hosts []int
}

// Spans reports whether the job has ranks on other hosts, real ones.
func (e *Endpoint) Spans() bool { return e.network != nil }

// Member returns the index in Segment of a rank of this job, or false if it is on another host.
func (e *Endpoint) Member(proc group.Proc) (int, bool) {
	if e.network == nil {
		return int(proc), true
	}
	return slices.BinarySearch(e.members, proc)
}

// Card returns what a rank of this job said of itself, or nil if it is on another host.
func (e *Endpoint) Card(proc group.Proc) *shmem.Card {
	if member, here := e.Member(proc); here {
		return e.Segment.Card(member)
	}
	return nil
}

func (e *Endpoint) addRemote(proc group.Proc) *Peer {
	p := e.addPeer(proc, shmem.Closed())
	p.Host, p.link, p.fragment = e.HostOf(proc), e.network.Endpoint.Link(int(proc)), fabric.MaxPayload
	p.maxShort = min(p.fragment, e.eagerLimit)
	return p
}

// PollNetwork handles what has come from other hosts, and reports whether anything had.
func (e *Endpoint) PollNetwork() bool {
	endpoint := e.network.Endpoint
	moved := endpoint.Poll()
	for packet := endpoint.Next(); packet != nil; packet = endpoint.Next() {
		h := packet.Header()
		e.handle(e.Peer(group.Proc(packet.Link().Rank)), h.Kind, h.A, h.B, packet.Payload(), packet.Size())
		endpoint.Consume(packet)
	}
	for id, refused, ok := endpoint.Finished(); ok; id, refused, ok = endpoint.Finished() {
		e.transfer(transferID(id)).onBulk(refused)
	}
	e.Progress.NoSleep = endpoint.Busy()
	return moved
}

// acceptInBulk has a rendezvous with another host come as one message, if it can.
func (t *Transfer) acceptInBulk() bool {
	if t.remoteData == 0 || t.size < t.length {
		return false
	}
	into := t.data
	if t.scattered || t.fold.Kernel != nil {
		if t.size > stagingLimit {
			return false
		}
		if t.staging = t.endpoint.Arena.Alloc(t.size); t.staging == 0 {
			return false
		}
		into = t.staging
	}
	tag, ok := t.peer.link.ReceiveBulk(into, t.size, uint64(t.id))
	if !ok {
		t.unstage()
		return false
	}
	t.peer.sendControl(packetBulkCTS, t.remote, transferID(tag))
	return true
}

func (t *Transfer) onBulkCTS(tag uint64) {
	t.stage = streaming
	t.peer.link.SendBulk(t.data, t.size, tag, uint64(t.id))
}

// onBulk ends a bulk transfer. If the sender's buffer was refused, the receive asks for packets.
func (t *Transfer) onBulk(refused bool) {
	if refused {
		t.unstage()
		t.peer.sendControl(packetCTS, t.remote, t.id)
		return
	}
	if t.staging != 0 {
		t.unpack(t.staging, t.size)
		t.unstage()
	}
	t.complete()
}

func (t *Transfer) unstage() {
	if t.staging != 0 {
		t.endpoint.Arena.Free(t.staging, t.size)
		t.staging = 0
	}
}

// The protocols reach a peer's ring or link through the methods below.

func (p *Peer) reserve(size int) mem.Addr {
	if p.link != nil {
		return p.link.Reserve()
	}
	return p.out.Reserve(size)
}

func (p *Peer) fill(payload, data mem.Addr, n int) {
	if p.link != nil {
		mem.Copy(payload, data, n)
	} else {
		p.out.Fill(payload, data, n)
	}
}

func (p *Peer) publish(kind uint8, a, b uint64, size int) {
	if p.link != nil {
		p.link.Publish(kind, a, b, size)
	} else {
		p.out.Publish(kind, a, b, size)
	}
}

func (p *Peer) packets() uint32 {
	if p.link != nil {
		return p.link.Packets()
	}
	return p.out.Packets()
}

// backPressured reports whether the peer has asked for no more eager messages.
func (p *Peer) backPressured() bool {
	if p.link != nil {
		return p.link.Congested()
	}
	return p.out.Congested()
}

func (p *Peer) setCongested(congested bool) {
	if p.congested = congested; p.link != nil {
		p.link.SetCongested(congested)
	} else {
		p.in.SetCongested(congested)
	}
}
