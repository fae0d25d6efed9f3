package p2p

import "gompi/shmem"

// accept carries out the receiver's side of a rendezvous that t has matched. It either copies the
// data now and sends a FIN, or sends a CTS and leaves the receive to complete when they have come.
func (t *Transfer) accept(o *rts) {
	if !t.claim(o) {
		return
	}
	e, p := t.endpoint, t.peer
	t.remote, t.remoteData, t.location = o.send, o.addr, o.location
	if t.size >= shmem.LeastPrefault && !t.scattered {
		shmem.Prefault(t.data, t.size)
	}
	canPull := o.addr != 0 && t.plain()
	switch {
	case t.size == 0:
	case t.location != 0 && t.copyMapped():
	case p == e.self && t.fold.Kernel == nil && t.copyFromSelf(e.transfer(o.send)):
	case p.transport.acceptInBulk(t): //door:calls p2p.transport.acceptInBulk
		return
	case canPull && t.prefersKernel() && t.pull():
	default:
		if canPull && p.Local {
			e.addPullable(t)
		}
		p.sendControl(packetCTS, t.remote, t.id)
		return
	}
	p.sendControl(packetFIN, t.remote, 0)
	t.complete()
}

// plain reports whether a receive is a plain copy into contiguous memory.
func (t *Transfer) plain() bool { return !t.scattered && t.fold.Kernel == nil }

// copyFromSelf copies straight from a send of this same rank, if either buffer is contiguous.
func (t *Transfer) copyFromSelf(send *Transfer) bool {
	switch {
	case !send.scattered:
		t.unpack(send.data, t.size)
	case !t.scattered:
		send.cursor.Pack(t.data, t.size)
	default:
		return false
	}
	return true
}

// pull copies the rest of the message with no help from its sender: from a mapping, or by the kernel.
func (t *Transfer) pull() bool {
	to, rest := t.data.Add(t.moved), max(t.size-t.moved, 0)
	if t.location != 0 {
		if source, mapped := t.endpoint.Space.Attach(t.location.Add(t.moved), rest); mapped {
			shmem.Copy(to, source, rest)
			t.endpoint.Counters.SingleCopies++
			return true
		}
	}
	if !t.peer.Memory.Read(to, t.remoteData.Add(t.moved), rest) {
		return false
	}
	t.endpoint.Counters.KernelCopies++
	return true
}

// pullStalled finishes the receives that have sent a CTS, but whose senders have stopped sending
// because they compute outside MPI or have lost their CPU. It copies the rest of each message
// itself.
//
// This races with the sender, which may resume, complete its send and reuse the buffer during our
// copy. But then all its packets are in the ring when the copy ends, and draining the ring
// overwrites whatever the copy got wrong. If draining does not complete the receive, the send had
// not completed either, so the copy is good.
func (e *Endpoint) pullStalled() (moved bool) {
	for t := e.accepted.first; t != nil; t = e.accepted.first {
		e.removePullable(t)
		id, p := t.id, t.peer
		if !t.pull() {
			continue
		}
		for left := p.out.Geometry().Capacity(); left > 0 && t.id == id && p.in.Peek() != nil; left-- {
			e.drain(p.in, 1)
		}
		if t.id == id {
			p.in.Alert()
			p.sendControl(packetPulledFIN, t.remote, 0)
			t.complete()
		}
		moved = true
	}
	return moved
}

func (e *Endpoint) addPullable(t *Transfer) {
	t.stage = pullable
	e.accepted.add(t)
	e.inbound += t.size
	t.peer.streaming++
}

func (e *Endpoint) removePullable(t *Transfer) {
	t.stage = receiving
	e.accepted.unlist(t)
	e.inbound -= t.size
	t.peer.streaming--
}

// onCTS queues the data of a rendezvous send.
func (t *Transfer) onCTS(receive transferID) {
	t.stage, t.remote = streaming, receive
	t.peer.backlog.streams.add(t)
	t.endpoint.Progress.Schedule(&t.peer.job)
}

// onFIN completes a send whose receiver needs nothing more from it.
func (t *Transfer) onFIN() {
	if t.stage == streaming {
		t.peer.backlog.streams.unlist(t)
	}
	t.complete()
}
