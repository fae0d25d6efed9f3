package shmem

import (
	"math/bits"

	"gompi/internal/mem"
)

// Reply cells and reply buffers are memory that changes owner with each packet. They nearly halve
// the round trip of a message of up to a few KiB.
//
// A line of a plain ring moves between the cores twice for each packet: the sender takes it from
// the receiver, which read it last, and then the receiver takes it back. But a core that has just
// read a line still has it, and can write a reply into it at no cost. So each pair of members also
// shares a pool of memory in which every piece belongs to the member that read it last:
//
//	a reply cell    may be used by its owner in place of the next cell of its ring
//	a reply buffer  may be used by its owner in place of a run of its data area
//
// Each of the two rings adds one cell and some buffers to the pool, owned at first by its sender.
// They come back only in packets, so a member that only sends runs out of them and uses its ring.
//
// A reply buffer carries payloads of one class, whose sizes are within a factor of two. Otherwise a
// short reply would hand over a buffer most of whose lines are still in the other core.
//
// The stamp of a reply cell is the number of packets that its writer has sent in all, which orders
// it among the ring's packets. Two bits below that number tell which member wrote it.

const (
	maxReplyBuffers = 16 // that one ring adds to one class
	leastClassBits  = 9  // the first class is of up to 512 bytes
	classes         = 6  // the last is of up to MaxPayload bytes
	stampStep       = 4  // from one packet's stamp to the next
)

// A replyPool is one member's private record of the pool that it shares with another. The lists are
// stacks, so the piece used next is the one most likely to be in this core's cache.
type replyPool struct {
	held [2]*Cell // the reply cells that we own, then nil
	away [2]*Cell // those that the peer owns, which we poll; then unusedCell

	buffers  [classes]bufferStack // the reply buffers that we own
	homes    [2]mem.Addr          // where the buffers with even and odd numbers are
	stride   int                  // bytes from one buffer to the next
	perClass int                  // buffers that one ring adds to each class but the last
}

type bufferStack struct {
	height uint8
	areas  [2 * maxReplyBuffers]area
}

func classOf(size int) int { return bits.Len(uint(size-1) >> leastClassBits) }

// buffers returns how many reply buffers a ring has in its last class, which carries the fragments
// of long messages, and how many in each of the others.
func (g Geometry) buffers() (last, others int) {
	last = min(int(g.Bytes)/g.MaxPayload(), maxReplyBuffers)
	return last, max(last/4, 2)
}

func (g Geometry) replyBufferBytes() int {
	last, others := g.buffers()
	return (classOf(g.MaxPayload())*others + last) * g.MaxPayload()
}

// unusedCell is polled in place of a reply cell that the peer does not own. Its stamp never
// matches.
var unusedCell Cell

// noReplyPool returns the empty pool of a ring to oneself or from another job.
func noReplyPool() replyPool { return replyPool{away: [2]*Cell{&unusedCell, &unusedCell}} }

// replyPoolOf returns a member's pool before any packet. Members on different NUMA nodes share no
// reply buffers, since a payload belongs on its receiver's node.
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

// firstStamp returns the stamp that the first packet between two members has in a reply cell. It is
// never 0.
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

// buffer returns the address of a reply buffer for payloads of this size.
func (t *replyPool) buffer(a area, size int) mem.Addr {
	number := int(a - firstReplyBuffer)
	return t.homes[number&1].Add((classOf(size)*t.perClass + number>>1) * t.stride)
}
