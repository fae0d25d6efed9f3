package shmem

import (
	"sync/atomic"

	"gompi/internal/mem"
)

// A ring carries packets from one process to another, in order:
//
//	control | cells | data | parcels
//
// A packet takes one cell, and if its payload does not fit there, a run of the data area too. A
// run starts on a cache line and never wraps: one that would is put at the area's start. Both ends
// apply that rule, so no offset travels.
//
// Cells are apart from the data so that a stale payload can never pass for a stamp. Positions are
// counts that only grow, modulo 2^32. Batons and parcels are described in trade.go.

const (
	// InlineSize is the largest payload that shares its cell's cache line.
	InlineSize = 40
	// MaxPayload is the largest payload of a ring. A small ring takes less.
	MaxPayload = 16 << 10
)

// A Cell is a packet's cache line. Kind, A and B are for the layer above.
type Cell struct {
	stamp  uint32 // the packet's number, from 1; written last
	size   uint16
	area   area // of a payload that is not inline
	Kind   uint8
	A, B   uint64
	inline [InlineSize]byte
}

// An area says where a payload is: in the data area, before or after that was widened, or in a parcel.
type area uint8

const (
	narrowArea area = iota
	wideArea
	firstReplyBuffer
)

// Size returns the length of the payload.
func (c *Cell) Size() int { return int(c.size) }

// control has its words apart by how often they change, and two lines apart because processors
// fetch lines in pairs.
type control struct {
	// Written by the receiver as it reads, and read by the sender when the ring seems full.
	cellsRead uint32
	bytesRead uint32
	wideAt    atomic.Int64 // the offset of a wide area in the heap, or 0
	congested atomic.Bool
	_         [2*mem.CacheLine - 20]byte

	// Seldom written, read for each packet.
	watched   atomic.Bool   // by the receiver: no doorbell is needed
	wantsRoom atomic.Bool   // by the sender: ring my bell when you have read
	guest     Address       // by a sender from another job, before it first rings
	alerts    atomic.Uint32 // by the receiver: a count
	_         [2*mem.CacheLine - 12 - AddressSize]byte

	claims Claims

	replyCell Cell
	_         [mem.CacheLine]byte
}

// Geometry is the size of a ring, in powers of two. Wide is the size that its data may grow to.
type Geometry struct{ Cells, Bytes, Wide uint32 }

// GeometryFor keeps a member's rings within 4 MiB of data area in all, until they get too small for that.
func GeometryFor(members int) Geometry {
	g := Geometry{Cells: 512, Bytes: 256 << 10, Wide: WideBytes()}
	for g.Bytes > 32<<10 && members*int(g.Bytes) > 4<<20 {
		g.Cells, g.Bytes = max(g.Cells/2, 64), g.Bytes/2
	}
	return g
}

// MaxPayload returns the largest payload of a packet. Four fit, so that both ends copy at once.
func (g Geometry) MaxPayload() int { return min(int(g.Bytes/4), MaxPayload) }

// Capacity returns the most packets that can be on their way at once.
func (g Geometry) Capacity() int { return int(g.Cells) + len(replyPool{}.held) }

func (g Geometry) size() int {
	return mem.RoundUp(mem.SizeOf[control]()+int(g.Cells)*mem.CacheLine+int(g.Bytes)+g.replyBufferBytes(), mem.PageSize)
}

// ring is one end's view of a ring, with that end's position in it.
type ring struct {
	cell     *Cell // the next one to write or read
	packets  uint32
	bytes    uint32
	dataSize uint32
	area     area
	stamp    uint32 // of the next packet, if it is a baton
	geometry Geometry
	cells    mem.Addr
	data     mem.Addr
	control  *control
}

func ringAt(base mem.Addr, g Geometry) ring {
	cells := base.Add(mem.SizeOf[control]())
	return ring{
		cell:     mem.At[Cell](cells),
		dataSize: g.Bytes,
		geometry: g,
		cells:    cells,
		data:     cells.Add(int(g.Cells) * mem.CacheLine),
		control:  mem.At[control](base),
	}
}

// baton finds the ring's baton by its address. Go would check the control for nil by reading it, and
// so give a page of memory to every pair of members.
func (r *ring) replyCell() *Cell { return mem.At[Cell](r.cells - 2*mem.CacheLine) }

// run returns the positions at which the next payload of this size starts and ends.
func (r *ring) run(size int) (start, end uint32) {
	length := uint32(mem.RoundUp(size, mem.CacheLine))
	start = r.bytes
	if left := r.dataSize - start&(r.dataSize-1); left < length {
		start += left
	}
	return start, start + length
}

func (r *ring) dataAt(position uint32) mem.Addr {
	return r.data + mem.Addr(position&(r.dataSize-1))
}

func (r *ring) step() {
	r.packets++
	r.cell = mem.At[Cell](r.cellAt(r.packets))
}

// cellStride scatters the cells, so that the processor does not fetch those that are yet to be written.
const cellStride = 201

func (r *ring) cellAt(packet uint32) mem.Addr {
	return r.cells + mem.Addr(packet*cellStride&(r.geometry.Cells-1))*mem.CacheLine
}
