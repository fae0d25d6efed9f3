package rma

import (
	"gompi/core/datatype"
	"gompi/core/fault"
	"gompi/core/p2p"
	"gompi/internal/door"
	"gompi/internal/mem"
)

// maxInFlight bounds both a window's packets that wait to leave and its unanswered questions, and
// with them the memory that its operations take at either end.
const maxInFlight = 64

// An outbox is the packets that a window has sent and not seen the end of.
type outbox struct {
	leaving    *packet
	numLeaving int
	unanswered int
}

// stream sends an operation on the first size bytes of a target, in as many packets as that takes.
// The data are the origin's, if there is one, and the answers go to the fetch, if there is one.
func (w *Window) stream(m *member, h header, target datatype.Buffer, size int, origin *datatype.Buffer, f *fetch) {
	var to, from datatype.Cursor
	to.Reset(target)
	if origin != nil {
		from.Reset(*origin)
	}
	for size > 0 {
		w.awaitRoom()
		p := w.service.newPacket(h)
		n := p.describe(&to, size)
		if size -= n; origin != nil {
			from.Pack(p.data(), n)
		} else {
			n = 0
		}
		if f != nil {
			w.ask(m, p, n, f)
		} else {
			w.write(m, p, n)
		}
	}
}

func (w *Window) sendCompareAndSwap(m *member, basic *datatype.Type, addr, value, compare, result mem.Addr) {
	w.awaitRoom()
	width := basic.Size()
	f := w.service.aim(nil, datatype.Bytes(result, width))
	p := w.service.newPacket(header{kind: compareAndSet, basic: uint8(basic.Number()), size: uint32(width)})
	p.addRun(run{Addr: addr, Size: width, Count: 1})
	mem.Copy(p.data(), value, width)
	mem.Copy(p.data().Add(width), compare, width)
	w.ask(m, p, 2*width, f)
	f.advance()
}

func (w *Window) awaitRoom() {
	for wait := w.waiter(fault.Nobody); (w.numLeaving >= maxInFlight || w.unanswered >= maxInFlight) && wait.Step() == nil; {
	}
}

func (w *Window) write(m *member, p *packet, dataSize int) {
	p.header().round = w.round
	if m.writes++; !m.listed {
		m.listed, w.written = true, door.Append(w.written, m)
	}
	w.send(m.rank, p, dataSize)
}

// noFetch is the token of a question whose answer has no data.
const noFetch = ^uint32(0)

// ask sends a question. Its answer also confirms every earlier write.
func (w *Window) ask(m *member, p *packet, dataSize int, f *fetch) {
	if p.header().token = noFetch; f != nil {
		p.header().token = f.token
		f.due, f.unanswered, f.guard = f.due+1, f.unanswered+1, w.channel.Guard
		if f.guard.Err() != nil { // the review that fails fetches may be over
			w.service.p2p.Faults.Review()
		}
	}
	m.covered = m.writes
	m.asked++
	w.unanswered++
	w.send(m.rank, p, dataSize)
}

// tell sends a packet that is all header.
func (w *Window) tell(m *member, h header) {
	if p := w.service.newPacket(h); h.kind.isQuestion() {
		w.ask(m, p, 0, nil)
	} else {
		w.send(m.rank, p, 0)
	}
}

// send takes the packet over, and never waits.
func (w *Window) send(rank int, p *packet, dataSize int) {
	s := w.service
	b := datatype.Bytes(p.addr, int(p.data()-p.addr)+dataSize)
	if s.p2p.TrySend(&w.channel, b, rank, packetTag) {
		s.freePacket(p)
		return
	}
	p.transfer = s.p2p.Isend(&w.channel, b, rank, packetTag, p2p.Standard)
	if p.transfer.Done() {
		w.retire(p)
		return
	}
	p.transfer.Then = &w.job
	p.next, w.leaving = w.leaving, p
	w.numLeaving++
}

// reap frees the packets that have left, and reports whether there were any.
func (w *Window) reap() bool {
	before := w.numLeaving
	for link := &w.leaving; *link != nil; {
		if p := *link; p.transfer.Done() {
			*link = p.next
			w.numLeaving--
			w.retire(p)
		} else {
			link = &p.next
		}
	}
	return w.numLeaving != before
}

func (w *Window) retire(p *packet) {
	if err := p.transfer.Finish(); err != nil {
		w.fail(err)
	}
	w.service.freePacket(p)
}

func (w *Window) awaitDepartures() {
	for wait := w.service.progress.Waiter(); w.numLeaving > 0; {
		wait.Step()
	}
}

// onAnswer hands an answer's data to its fetch.
func (w *Window) onAnswer(m *member, p *packet) {
	h := p.header()
	m.answered++
	w.unanswered--
	if h.token == noFetch {
		return
	}
	f := w.service.fetches[h.token]
	f.unanswered--
	if h.refused {
		f.Status.Err = w.onRefusal(m)
		f.result.Seek(f.result.Offset() + int(h.size))
	} else {
		f.result.Unpack(p.data(), int(h.size))
	}
	f.advance()
}
