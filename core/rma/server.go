package rma

import (
	"gompi/core/datatype"
	"gompi/core/op"
	"gompi/core/p2p"
	"gompi/core/progress"
	"gompi/internal/mem"
)

// A server takes the packets of a window one at a time, from any rank.
type server struct {
	job      progress.Job
	incoming *packet
	receive  *p2p.Transfer // nil while it does not listen
}

// listen starts the server. A window whose every access is direct does without
// it, and so keeps a wildcard out of the rank's posted receives.
func (w *Window) listen() {
	w.job.Task, w.incoming = w, w.service.newPacket(header{})
	w.expect()
	w.service.progress.Schedule(&w.job)
}

func (w *Window) expect() {
	w.receive = w.service.p2p.Irecv(&w.channel, datatype.Bytes(w.incoming.addr, packetSize), p2p.AnySource, packetTag)
	w.receive.Then = &w.job
}

// stopListening is for when no packet can be on its way.
func (w *Window) stopListening() {
	if receive := w.receive; receive != nil {
		w.receive = nil
		_ = receive.Cancel() // a receive that nothing has matched can always be cancelled
		_ = receive.Finish()
		w.service.freePacket(w.incoming)
	}
}

// Advance serves the packets that have come. It is for package progress.
func (w *Window) Advance() bool {
	moved := w.reap()
	for w.receive != nil && w.receive.Done() {
		source, err := w.receive.Status.Source, w.receive.Status.Err
		if w.channel.Guard.Err() != nil {
			w.stopListening()
			return true
		}
		if w.receive.Retire(); err != nil {
			w.fail(err)
		} else {
			w.serve(&w.members[source], w.incoming)
		}
		w.expect()
		moved = true
	}
	return moved
}

func (w *Window) serve(from *member, p *packet) {
	switch h := p.header(); h.kind {
	case put, accumulate:
		if w.holds(p) {
			w.apply(p, 0)
		} else {
			w.tell(from, header{kind: refusal})
		}
		w.applied[h.round%rounds]++
	case get, getAccumulate, compareAndSet:
		reply := w.service.newPacket(header{kind: answer, token: h.token, size: h.size, refused: !w.holds(p)})
		if reply.header().refused {
			w.send(from.rank, reply, 0)
		} else {
			w.apply(p, reply.data())
			w.send(from.rank, reply, int(h.size))
		}
	case describeRegion:
		w.onDescribeRegion(from, p)
	case unlock:
		w.onUnlock(LockType(h.code))
		fallthrough
	case flush:
		w.tell(from, header{kind: answer, token: noFetch})
	case answer:
		w.onAnswer(from, p)
	case refusal:
		_ = w.onRefusal(from) // the next synchronization reports it
	case lock:
		w.onLock(from, LockType(h.code))
	case grant:
		from.access = open
	case post:
		w.self.control.posts(from.rank).Add(1)
	case complete:
		w.self.control.completes.Add(1)
	}
}

// holds reports whether all that a packet touches is still in the window. Origins have checked
// that, but in a dynamic window against regions that may since have been detached.
func (w *Window) holds(p *packet) bool {
	if w.flavor != Dynamic {
		return true
	}
	element := p.header().element()
	for _, r := range p.runs() {
		_, length := element.Span(r.Size / element.Size())
		for i := range r.Count {
			if !w.self.regions.cover(r.Addr.Add(i*r.Stride), length) {
				return false
			}
		}
	}
	return true
}

// apply does a packet's operation on this rank's memory, and packs what it fetches at results.
func (w *Window) apply(p *packet, results mem.Addr) {
	h, data := p.header(), p.data()
	for _, r := range p.runs() {
		switch h.kind {
		case put:
			r.Unpack(data)
		case get:
			r.Pack(results)
		case compareAndSet:
			w.compareAndSwap(w.self.control, h.element(), r.Addr, data, data.Add(r.Size), results)
		default:
			w.updateRun(h, r, data, results)
		}
		data, results = data.Add(r.Size*r.Count), past(results, r.Size*r.Count)
	}
}

func (w *Window) updateRun(h *header, r run, operands, results mem.Addr) {
	reducer := op.Named()[h.code].Rebind(h.element())
	array := datatype.Buffer{Addr: r.Addr, Count: r.Size / reducer.Width, Type: reducer.Type}
	var target datatype.Cursor
	for range r.Count {
		target.Reset(array)
		w.update(w.self.control, &reducer, &target, r.Size, operands, results)
		array.Addr, operands, results = array.Addr.Add(r.Stride), operands.Add(r.Size), past(results, r.Size)
	}
}
