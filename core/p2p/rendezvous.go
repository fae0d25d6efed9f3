package p2p

import (
	"gompi/internal/mem"
	"gompi/shmem"
)

// accept starts the receiver's side of a rendezvous that t has matched.
func (t *Transfer) accept(o *rts) {
	if !t.claim(o) {
		return
	}
	t.remote, t.remoteData, t.location = o.send, o.addr, o.location
	if !t.deferCopy() {
		t.getData()
	}
}

// getData either copies the data now and sends a FIN, or sends a CTS and leaves the receive to
// complete when they have come.
func (t *Transfer) getData() {
	e, p := t.endpoint, t.peer
	if t.size >= shmem.LeastPrefault && !t.scattered {
		u := t.unlock()
		shmem.Prefault(t.data, t.size)
		u.Relock()
	}
	canPull := t.remoteData != 0 && t.plain()
	switch {
	case t.size == 0:
	case t.location != 0 && t.copyMapped():
	case p == e.self && t.fold.Kernel == nil && t.copyFromSelf(e.transfer(t.remote)):
	case p.transport.acceptInBulk(t): //door:calls p2p.transport.acceptInBulk
		return
	case canPull && t.prefersKernel() && t.pull():
	case t.stage == copying && p.lost != nil: // the sender exited while the lock was released
		t.fail(p.lost)
		return
	default:
		if t.stage = receiving; canPull && p.Local {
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

// copyAll is unpack for a whole message. A cursor stores pointers, so it keeps the engine lock.
func (t *Transfer) copyAll(source mem.Addr) {
	if t.scattered {
		t.cursor.Unpack(source, t.size)
		return
	}
	total, u := max(t.size, t.endpoint.inbound), t.unlock()
	if t.plain() {
		shmem.CopyPart(t.data, source, t.size, total, 0)
	} else {
		t.fold.apply(t.data, source, 0, t.size)
	}
	u.Relock()
}

// copyFromSelf copies straight from a send of this same rank, if either buffer is contiguous.
func (t *Transfer) copyFromSelf(send *Transfer) bool {
	switch {
	case !send.scattered:
		t.copyAll(send.data)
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
			u := t.unlock()
			shmem.Copy(to, source, rest)
			u.Relock()
			t.endpoint.Counters.SingleCopies++
			return true
		}
	}
	if !t.peer.Memory.Allowed() {
		return false
	}
	u := t.unlock()
	read := t.peer.Memory.Read(to, t.remoteData.Add(t.moved), rest)
	if u.Relock(); read {
		t.endpoint.Counters.KernelCopies++
	}
	return read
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
