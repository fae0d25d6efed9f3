package p2p

import (
	"slices"
	"time"

	"gompi/core/group"
	"gompi/fabric"
	"gompi/internal/door"
	"gompi/internal/mem"
	"gompi/shmem"
)

const (
	// networkSleepTime replaces sleepTime in a job that spans hosts, since the network cannot wake
	// a rank.
	networkSleepTime = 500 * time.Microsecond
	// stagingLimit is the largest bulk transfer into scratch memory, which a receive needs if it is
	// not contiguous or has a Fold. A larger such message comes in packets.
	stagingLimit = 8 << 20
)

// A Network is a rank's way to other hosts.
type Network struct {
	Endpoint *fabric.Endpoint
	// Hosts has the host of each rank of the job. It is nil if only other jobs are on other hosts.
	Hosts []int

	sent, received uint64 // packets, other than those of active messages
}

// Spans reports whether the job has ranks on other hosts. Hosts pretended by GOMPI_HOSTS do not
// count.
func (e *Endpoint) Spans() bool { return e.members != nil }

// AttachNetwork lets a rank of a job on one host reach other jobs on other hosts.
func (e *Endpoint) AttachNetwork(endpoint *fabric.Endpoint) {
	e.network, e.Progress.Policy.Sleep = &Network{Endpoint: endpoint}, networkSleepTime
}

// Member returns the index in Segment of a rank of this job, or false if it is on another host.
func (e *Endpoint) Member(proc group.Proc) (int, bool) {
	if !e.Spans() {
		return int(proc), true
	}
	return slices.BinarySearch(e.members, proc)
}

// Card returns the card of a rank of this job, or nil if it is on another host.
func (e *Endpoint) Card(proc group.Proc) *shmem.Card {
	if member, here := e.Member(proc); here {
		return e.Segment.Card(member)
	}
	return nil
}

// A link is the transport to a rank on another host.
type link struct {
	*fabric.Link
	network *Network
}

// addLinked makes the peer at the other end of a link.
func (e *Endpoint) addLinked(proc group.Proc, l *fabric.Link) *Peer {
	p := e.addPeer(proc, shmem.Closed())
	p.transport, p.maxFast = link{l, e.network}, -1
	p.fragment, p.maxShort = fabric.MaxPayload, min(fabric.MaxPayload, e.eagerLimit)
	return p
}

func (l link) Reserve(int) mem.Addr             { return l.Link.Reserve() }
func (link) Fill(payload, data mem.Addr, n int) { mem.Copy(payload, data, n) }

func (l link) Publish(kind uint8, a, b uint64, size int) {
	if kind != packetActive && !l.Foreign() {
		l.network.sent++
	}
	l.Link.Publish(kind, a, b, size)
}

// NetworkTraffic counts the packets that this rank has sent to its job's other hosts and handled from them. If it
// is settled, only such a packet can set the rank going: it waits for no acknowledgement, for no
// transfer of the provider's, and not for the time to fetch deferred messages.
func (e *Endpoint) NetworkTraffic() (sent, received uint64, settled bool) {
	if n := e.network; n != nil {
		return n.sent, n.received, e.Drained() && !n.Endpoint.InBulk() && (!e.overflow.deferred || e.overflow.refused)
	}
	return 0, 0, true
}

// PollNetwork handles what has come from other hosts. It reports whether any message has moved, and
// whether the provider had anything at all, even an active message or an acknowledgement.
func (e *Endpoint) PollNetwork() (moved, busy bool) {
	endpoint := e.network.Endpoint
	busy = endpoint.Poll()
	for packet := endpoint.Next(); packet != nil; packet = endpoint.Next() {
		h, l := packet.Header(), packet.Link()
		if moved = moved || h.Kind != packetActive; h.Kind != packetActive && !l.Foreign() {
			e.network.received++
		}
		if h.Kind == packetHello || h.Kind == packetGoodbye {
			door.Ordinary(func() { e.onGreeting(packet) })
			continue
		}
		e.handle(e.Peer(group.Proc(l.Rank)), h.Kind, h.A, h.B, packet.Payload(), packet.Size())
		endpoint.Consume(packet)
	}
	for id, refused, ok := endpoint.Finished(); ok; id, refused, ok = endpoint.Finished() {
		e.transfer(transferID(id)).onBulk(refused)
		moved = true
	}
	for rank, lost := endpoint.Lost(); lost; rank, lost = endpoint.Lost() {
		door.Ordinary(func() { e.reportExit(group.Proc(rank), true) })
		moved = true
	}
	e.retryActive()
	e.Progress.NoSleep = endpoint.Busy()
	return moved, busy
}

// acceptInBulk asks for the data of a rendezvous as one transfer of the provider's. That needs a
// contiguous send that is not truncated. A provider cannot be made to let go of a buffer when its peer is
// lost, so a rank that would outlive that peer uses packets.
func (l link) acceptInBulk(t *Transfer) bool {
	if t.remoteData == 0 || t.size < t.length || t.endpoint.Faults.Tolerant || l.Foreign() {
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
	tag, ok := l.ReceiveBulk(into, t.size, uint64(t.id))
	if !ok {
		t.unstage()
		return false
	}
	t.peer.sendControl(packetBulkCTS, t.remote, transferID(tag))
	return true
}

func (t *Transfer) onBulkCTS(tag uint64) {
	t.stage = streaming
	t.peer.transport.(link).SendBulk(t.data, t.size, tag, uint64(t.id))
}

// onBulk ends a bulk transfer. If the provider refused the sender's buffer, the receive asks for
// packets.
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
