package shmem

import (
	"sync/atomic"

	"gompi/internal/mem"
)

// A ring carries packets from one process to another, in order. It has one writer, a Sender, and
// one reader, a Receiver. Its memory is:
//
//	header | cells | data area | reply buffers
//
// A packet takes one cell, which is a cache line. A payload that does not fit in the cell takes a
// run of the data area too. A run starts on a cache line and never wraps: one that would is put at
// the start of the area. Both ends apply that rule, so a packet need not say where its payload is.
//
// The receiver finds a packet by the stamp in its cell, which the sender writes last. Cells are
// apart from the data area so that an old payload can never be mistaken for a stamp. Positions in
// the ring are counts that only grow, modulo 2^32.
//
// A packet may use a reply cell or a reply buffer in place of the ring's own; see reply.go.

const (
	// InlineSize is the largest payload that shares its cell's cache line.
	InlineSize = 40
	// MaxPayload is the largest payload of any ring. Geometry.MaxPayload is less for a small one.
	MaxPayload = 16 << 10
)

// A Cell is a packet's cache line. Kind, A and B are for the layer above.
type Cell struct {
	stamp  uint32 // the packet's number, from 1; written last
	size   uint16
	area   area // where the payload is, unless it is inline
	Kind   uint8
	A, B   uint64
	inline [InlineSize]byte
}

// An area says where a payload is: in the ring's first data area, in its wide one (widen.go), or in
// the reply buffer whose number is area - firstReplyBuffer.
type area uint8

const (
	narrowArea area = iota
	wideArea
	firstReplyBuffer
)

// Size returns the length of the payload.
func (c *Cell) Size() int { return int(c.size) }

// A ringHeader holds the words that both ends of a ring share. They are grouped by how often they
// change, and the groups are two cache lines apart because processors fetch lines in pairs.
type ringHeader struct {
	// Written by the receiver as it reads, and read by the sender when the ring seems full.
	cellsRead uint32
	bytesRead uint32
	wideAt    atomic.Int64 // the offset of a wide area in the heap, or 0
	congested atomic.Bool
	_         [2*mem.CacheLine - 20]byte

	// Seldom written, read for each packet.
	watched   atomic.Bool   // by the receiver: it polls this ring, so no doorbell is needed
	wantsRoom atomic.Bool   // by the sender: wake me when you have read
	guest     Address       // by a sender from another job, before its first packet
	alerts    atomic.Uint32 // by the receiver; see Alert
	_         [2*mem.CacheLine - 12 - AddressSize]byte

	claims Claims

	replyCell Cell // the one that this ring adds to its pair's pool
	_         [mem.CacheLine]byte
}

// Geometry is the size of a ring: its number of cells, the bytes of its data area, and the bytes of
// the wide area that may replace that. All are powers of two.
type Geometry struct{ Cells, Bytes, Wide uint32 }

// GeometryFor returns the size of rings for a host with so many members. Up to 128 members, one
// member's data areas take at most 4 MiB together.
func GeometryFor(members int) Geometry {
	return Geometry{Cells: 512, Bytes: 256 << 10, Wide: WideBytes()}.shrunk(func(g Geometry) bool { return members*int(g.Bytes) > 4<<20 })
}

// shrunk halves the ring for as long as it is too large, down to 32 KiB.
func (g Geometry) shrunk(tooLarge func(Geometry) bool) Geometry {
	for g.Bytes > 32<<10 && tooLarge(g) {
		g.Cells, g.Bytes = max(g.Cells/2, 64), g.Bytes/2
	}
	return g
}

// MaxPayload returns the largest payload of a packet. Four fit the data area, so that both ends can
// copy at once.
func (g Geometry) MaxPayload() int { return min(int(g.Bytes/4), MaxPayload) }

// Capacity returns the most packets that can be on their way at once.
func (g Geometry) Capacity() int { return int(g.Cells) + len(replyPool{}.held) }

func (g Geometry) size() int {
	return mem.RoundUp(mem.SizeOf[ringHeader]()+int(g.Cells)*mem.CacheLine+int(g.Bytes)+g.replyBufferBytes(), mem.PageSize)
}

// ring is one end's view of a ring, with that end's position in it.
type ring struct {
	cell     *Cell  // the next one to write or read
	packets  uint32 // the position among the cells
	bytes    uint32 // the position in the data area
	dataSize uint32
	area     area
	stamp    uint32 // that the next packet has if it goes in a reply cell
	geometry Geometry
	cells    mem.Addr
	data     mem.Addr
	header   *ringHeader
}

func ringAt(base mem.Addr, g Geometry) ring {
	cells := base.Add(mem.SizeOf[ringHeader]())
	return ring{
		cell:     mem.At[Cell](cells),
		dataSize: g.Bytes,
		geometry: g,
		cells:    cells,
		data:     cells.Add(int(g.Cells) * mem.CacheLine),
		header:   mem.At[ringHeader](base),
	}
}

// replyCell computes the address of the header's reply cell. With &r.header.replyCell, Go would
// read the header to check it for nil, which would allocate a page for every pair of members.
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

// cellStride scatters consecutive cells. Otherwise the receiver's hardware prefetcher would take
// lines that the sender has yet to write.
const cellStride = 201

func (r *ring) cellAt(packet uint32) mem.Addr {
	return r.cells + mem.Addr(packet*cellStride&(r.geometry.Cells-1))*mem.CacheLine
}
