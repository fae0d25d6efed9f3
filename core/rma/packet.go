package rma

import (
	"gompi/core/datatype"
	"gompi/core/op"
	"gompi/core/p2p"
	"gompi/internal/door"
	"gompi/internal/mem"
)

// A packet is one message on a window's channel:
//
//	header | header.runs runs | packed data
//
// The runs spell out just the part of the target's datatype that this packet touches. So a packet
// needs no other to be understood, and a target holds one at a time, whatever the datatype's size.
// Packets between two ranks are served in the order of sending.
type packet struct {
	addr     mem.Addr
	transfer *p2p.Transfer // while it is being sent
	next     *packet
}

const (
	packetSize = pieceSize
	packetTag  = 0
)

type kind uint8

const (
	// Writes are not answered. They are counted, or confirmed by a later answer.
	put        kind = iota
	accumulate      // as put, with an operation

	// Questions get one answer each.
	get            // no data; the answer has them
	getAccumulate  // as accumulate, but no data for MPI_NO_OP
	compareAndSet  // one run; the data are the new value and the one to compare with
	flush          // nothing: the answer says that all earlier packets were served
	unlock         // a flush that also releases the lock
	describeRegion // one run, an address; the answer is the attached region that holds it

	answer
	refusal // of a write
	lock    // asks for a grant
	grant
	post
	complete
)

func (k kind) isQuestion() bool { return k >= get && k <= describeRegion }

type header struct {
	kind    kind
	code    uint8  // an operation's number, or a LockType
	basic   uint8  // a predefined type's number, for accumulates
	round   uint8  // of collective completion, in which a write is counted
	runs    uint16 // how many
	refused bool   // of an answer: the memory is not in the window
	size    uint32 // the bytes of data in the runs, or in an answer
	token   uint32 // the origin's fetch
}

const headerSize = 16

func headerFor(k kind, r *op.Reducer) header {
	return header{kind: k, code: uint8(r.Op.Number()), basic: uint8(r.Type.Number())}
}

// element returns the type whose elements are never split between runs.
func (h *header) element() *datatype.Type {
	if h.kind == put || h.kind == get {
		return datatype.Byte
	}
	return datatype.Named()[h.basic]
}

// A run is equally spaced arrays of elements in the target's memory. Their Size leaves out the
// padding of pairs.
type run = datatype.Blocks

const runSize = 32

func (p *packet) header() *header { return mem.At[header](p.addr) }
func (p *packet) runs() []run     { return mem.Slice[run](p.addr.Add(headerSize), int(p.header().runs)) }
func (p *packet) data() mem.Addr  { return p.addr.Add(headerSize + runSize*int(p.header().runs)) }

func (p *packet) addRun(r run) {
	*mem.At[run](p.data()) = r
	p.header().runs++
}

// describe fills the packet with runs for as much of the next size bytes of the target as leaves
// room for their data, and returns how much that is.
func (p *packet) describe(target *datatype.Cursor, size int) (described int) {
	element := p.header().element()
	width := element.Size()
	for room := packetSize - headerSize - runSize; described < size && room >= width; {
		r := run{Size: width, Count: 1}
		if limit := min(size-described, room); element.Dense() {
			r = target.NextStrided(limit &^ (width - 1))
		} else {
			r.Addr, _ = target.NextElements(element, limit)
		}
		p.addRun(r)
		described, room = described+r.Size*r.Count, room-r.Size*r.Count-runSize
	}
	p.header().size = uint32(described)
	return described
}

func (s *Service) newPacket(h header) *packet {
	p := s.freePackets
	if p == nil {
		p = door.New[packet]()
		p.addr = s.reserve(packetSize)
	}
	s.freePackets = p.next
	*p.header() = h
	return p
}

func (s *Service) freePacket(p *packet) { p.next, s.freePackets = s.freePackets, p }
