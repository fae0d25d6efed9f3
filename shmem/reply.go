package shmem

import (
	"math/bits"

	"gompi/internal/mem"
)

// A line of a ring crosses between the cores twice for each packet: the sender takes it from the
// receiver, who read it last, and the receiver takes it back. But a core that has just read a line
// still owns it, and can reply in it for nothing. So two members also trade memory that belongs to
// whoever read it last:
//
//	a baton is a cell, which its holder may use in place of the next cell of its ring
//	a parcel is room for one payload, which its holder may use in place of the data area
//
// Each ring brings one baton and some parcels into the trade, held at first by its sender. Nothing
// is ever given back for its own sake: a member that only sends runs out, and uses its ring.
//
// A parcel carries only payloads of one class, whose sizes are within a factor of two. Otherwise a
// short reply would hand it over with most of its lines still in the other core.
//
// A baton's stamp is the number of packets that its writer has sent in all, which keeps it in order
// with the ring, above two bits that tell the writer.

const (
	maxReplyBuffers = 16 // of one ring in one class
	leastClassBits  = 9  // the first class is of up to 512 bytes
	classes         = 6  // the last is of up to MaxPayload bytes
	stampStep       = 4  // from one packet's stamp to the next
)

// A trade is one member's account of what it trades with another. The lists are stacks, so that
// what is used next is what is most likely still in this core's cache.
type replyPool struct {
	held [2]*Cell // batons, or nil
	away [2]*Cell // the other member's batons, or the unused cell

	buffers  [classes]bufferStack
	homes    [2]mem.Addr // of the parcels with even and odd numbers
	stride   int         // from one parcel to the next
	perClass int         // parcels of a ring, in each class but its last
}

type bufferStack struct {
	height uint8
	areas  [2 * maxReplyBuffers]area
}

func classOf(size int) int { return bits.Len(uint(size-1) >> leastClassBits) }

// parcels returns how many of a ring's parcels are in its last class, which carries the fragments
// of long messages, and how many in each of the others.
func (g Geometry) buffers() (last, others int) {
	last = min(int(g.Bytes)/g.MaxPayload(), maxReplyBuffers)
	return last, max(last/4, 2)
}

func (g Geometry) replyBufferBytes() int {
	last, others := g.buffers()
	return (classOf(g.MaxPayload())*others + last) * g.MaxPayload()
}

// unusedCell stands in for a baton that cannot come.
var unusedCell Cell

// noReplyPool is for a ring to oneself or from another job.
func noReplyPool() replyPool { return replyPool{away: [2]*Cell{&unusedCell, &unusedCell}} }

// replyPoolOf returns a member's account before any packet. Parcels stay out of a trade between NUMA
// nodes, where a payload belongs on its receiver's node.
func (s *Segment) replyPoolOf(member, other int) replyPool {
	t, g := noReplyPool(), s.header.geometry
	if member == other {
		return t
	}
	out, in := ringAt(s.ringBase(other, member), g), ringAt(s.ringBase(member, other), g)
	t.held[0], t.away[0] = out.replyCell(), in.replyCell()
	if s.cards[member].Place.Memory != s.cards[other].Place.Memory {
		return t
	}
	side := sideOf(member, other)
	t.homes[side], t.homes[1-side], t.stride = out.data.Add(int(g.Bytes)), in.data.Add(int(g.Bytes)), g.MaxPayload()
	count, others := g.buffers()
	t.perClass = others
	for class := classOf(g.MaxPayload()); class >= 0; class, count = class-1, others {
		for i := count - 1; i >= 0; i-- {
			t.buffers[class].push(firstReplyBuffer + area(2*i+side))
		}
	}
	return t
}

func sideOf(member, other int) int {
	if member < other {
		return 0
	}
	return 1
}

// firstStamp returns the stamp of a baton that is the first packet between two members. No stamp is 0.
func firstStamp(from, to int) uint32 { return uint32(1 + sideOf(from, to)) }

func (t *replyPool) giveCell() {
	t.away[0], t.away[1] = t.held[0], t.away[0]
	t.held[0], t.held[1] = t.held[1], nil
}

func (t *replyPool) gainCell(cell *Cell) {
	if t.away[0] == cell {
		t.away[0] = t.away[1]
	}
	t.away[1] = &unusedCell
	t.held[0], t.held[1] = cell, t.held[0]
}

func (s *bufferStack) pop() area {
	s.height--
	return s.areas[s.height]
}

func (s *bufferStack) push(a area) {
	s.areas[s.height] = a
	s.height++
}

func (t *replyPool) buffersFor(size int) *bufferStack { return &t.buffers[classOf(size)] }

// parcel returns the address of a payload that is in a parcel.
func (t *replyPool) buffer(a area, size int) mem.Addr {
	number := int(a - firstReplyBuffer)
	return t.homes[number&1].Add((classOf(size)*t.perClass + number>>1) * t.stride)
}
