package p2p

type kernelCopyPolicy uint8

const (
	kernelCopyAuto kernelCopyPolicy = iota
	kernelCopyAlways
	kernelCopyNever
)

func kernelCopyPolicyOf(setting string) kernelCopyPolicy {
	switch setting {
	case "always":
		return kernelCopyAlways
	case "never":
		return kernelCopyNever
	}
	return kernelCopyAuto
}

// accept answers the offer that a receive has matched.
//
// While both ranks run, two pipelined copies beat the kernel's one, which must pin every page. So
// the kernel copies at once only if the sender is not running, and otherwise only when it stalls.
func (t *Transfer) accept(o *offer) {
	e, p := t.engine, t.peer
	t.remote, t.remoteData = o.send, o.addr
	plain := o.addr != 0 && !t.scattered && t.fold.Kernel == nil
	switch {
	case t.size == 0:
	case p == e.self && t.fold.Kernel == nil && t.copyFromSelf(e.transfer(o.send)):
	case p.link != nil && t.acceptInBulk():
		return
	case plain && (t.senderBusy || t.needsManyTurns() || e.kernelCopy == kernelCopyAlways || p.out.Bell().Armed()) && t.pull():
	default:
		if plain && p.Local {
			e.addPullable(t)
		}
		p.notify(packetAccept, t.remote, t.id)
		return
	}
	p.notify(packetTaken, t.remote, 0)
	t.complete()
}

// needsManyTurns reports whether ranks share CPUs, and the message is so much longer than the ring
// that they would have to change over several times.
func (t *Transfer) needsManyTurns() bool {
	const turns = 4
	return t.engine.Crowded() && t.size > turns*int(t.peer.out.Geometry().Bytes)
}

// copyFromSelf copies straight from a send of this rank, if one of the two is in one piece.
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

// pull has the kernel copy the rest of the message.
func (t *Transfer) pull() bool {
	if !t.peer.Memory.Read(t.data.Add(t.moved), t.remoteData.Add(t.moved), max(t.size-t.moved, 0)) {
		return false
	}
	t.engine.Counters.KernelCopies++
	return true
}

// pullStalled finishes the accepted receives whose senders have stopped sending, because they
// compute outside MPI or have lost their CPU.
//
// A sender may wake, finish its send and reuse the buffer while the kernel still copies from it.
// But then all its packets are in the ring by the time that the copy ends, and emptying the ring
// overwrites whatever the copy got wrong. If that does not complete the receive, the send had not
// completed either, and the copy is good.
func (e *Engine) pullStalled() (moved bool) {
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
			p.notify(packetPulled, t.remote, 0)
			t.complete()
		}
		moved = true
	}
	return moved
}

func (e *Engine) addPullable(t *Transfer) {
	t.stage = pullable
	e.accepted.add(t)
	e.inbound += t.size
}

func (e *Engine) removePullable(t *Transfer) {
	t.stage = receiving
	e.accepted.unlist(t)
	e.inbound -= t.size
}

// onAccept starts the data of a send.
func (t *Transfer) onAccept(receive transferID) {
	t.stage, t.remote = streaming, receive
	t.peer.backlog.streams.add(t)
	t.engine.Progress.Schedule(&t.peer.job)
}

// onTaken ends a send whose receiver has all that it wants.
func (t *Transfer) onTaken() {
	if t.stage == streaming {
		t.peer.backlog.streams.unlist(t)
	}
	t.complete()
}
