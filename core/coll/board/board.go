package board

import (
	"math"
	"sync/atomic"

	"gompi/core/progress"
	"gompi/internal/mem"
	"gompi/shmem"
)

// A board is shared memory on which each rank of a team posts for the others to read, in blocking
// collectives. All ranks make those in one order, so a post needs no matching: the number of the
// call, and of the chunk within it, say which cell to watch.
//
//	header | slot 0 | slot 1 | ... | exchange        slot: done | cell 0 ... cell 63 | area
//
// The exchange, which change hands, are described in board_spares.go. Only its owner writes a slot. It
// fills a post's data, in the cell if that fits and otherwise in the area, then the cell's note, and
// publishes its stamp last. When it has read all that it wants up to some stamp, it publishes that in
// done. A cell or a part of the area is used again only when every other rank is done with the stamp
// that it last held, which bounds how far a rank runs ahead.
//
// A rank that waits for room cannot be part of a cycle. It needs the others to be done only with
// posts older than those that it has itself yet to read, because a rank posts at most ahead+1 chunks
// beyond what it has read, and a lap of the area holds LeastChunks.
type Board struct {
	slots     []*slot
	wakeWords []*shmem.WakeWord // of the other ranks
	me        int
	progress  *progress.Loop
	segment   *shmem.Segment
	space     *shmem.Space
	block     shmem.Block
	writer    shmem.Writer
	Config

	cpuSharers []int // the ranks that share this one's CPU, if they are all that do
	lockstep   bool  // in the current call, none of them has work to do without all posts

	exchange      exchange
	intact        bool     // the ranks have never given up a mutual call half way
	swapping      bool     // the current call may use the exchange
	paired        bool     // and the team is of two, so its first posts are in the spare cells
	room, roomEnd mem.Addr // what is left of this rank's buffer in such a call

	call    stamp // of the first chunk of the current call
	allDone stamp // the least that the others' done was when last read

	cellStamps [cells]stamp
	zoneStamps [zones]stamp // the last post in each zone of the area
	zoneShift  int
	earned     int // how much of the area has been worth its page faults
	free       int // where the next post goes in the area
	posting    int // about how much this rank posts in the current call

	totals   []int       // that each rank gave in the current call
	operands Operands    // of the current fold
	vectors  []Locations // of the current mapped reduction
}

// Config are the same on all ranks.
type Config struct {
	Chunk int // the most bytes in a post; a power of two
	Area  int // a power of two, and at least LeastChunks chunks
	Ahead int // how many chunks a rank posts beyond the one that it reads
	Lap   int // a call uses up to this many times its size of the area
	// A rank that has more than so many bytes to post says where they can be mapped instead: in a call in
	// which every rank reads all posts, and in any other.
	MutualCopied, Copied int
}

const (
	// MaxRanks is the most ranks that share a board.
	MaxRanks = 256
	// RoomyRanks is the most ranks that swap slots and have areas of full size. Every rank maps the whole
	// board, which must not grow with the square of a larger team.
	RoomyRanks = 32
	// lockstepSize is the largest post that takes less time to read than a CPU takes to change hands,
	// and lockstepSpins is for about two such changes.
	lockstepSize, lockstepSpins = 8 << 10, 160
	// foldTile is how many bytes of each operand are combined at a time, so that the partial results
	// stay in the L1 cache.
	foldTile = 4 << 10
	// mappedTile is how much of its slice a rank combines before it copies the result to the others.
	mappedTile = 16 << 10

	cells       = 64
	InlineSize  = mem.CacheLine - 16
	LeastChunks = 8
	zones       = 64

	// bytesPerNewByte is how much a rank posts before it touches more of its area. A first touch of a
	// page takes as long as some tens of copies of it.
	bytesPerNewByte = 32

	// cellStride is how many cells apart calls start. It is odd, so that calls of one chunk use all
	// cells, and large, so that a call of several does not stand in the way of the next.
	cellStride = 17

	chunkBits = 28
	lastChunk = 1<<chunkBits - 1
	lastCall  = math.MaxUint64 &^ lastChunk

	offsetBits = 22
	offsetUnit = 16
	mappedBit  = 1 << offsetBits
	totalShift = offsetBits + 1
)

// A stamp is the number of a call, counted from 1, above the number of a chunk.
type stamp = uint64

type slot struct {
	done  stamp
	_     [2*mem.CacheLine - 8]byte // processors fetch lines in pairs
	cells [cells]cell
}

type cell struct {
	stamp stamp
	// note is the size of all that the rank gives in the call, above mappedBit and the data's offset from its slot.
	note   uint64
	inline [InlineSize]byte
}

// A post is a chunk that a rank has given.
type post struct {
	data   mem.Addr
	total  int
	mapped bool // the data is only the location of all that the rank gives
}

func (b *Board) cellIndex(chunk int) uint64 {
	return (b.call>>chunkBits*cellStride + uint64(chunk)) % cells
}

// begin starts a call in which this rank posts about size bytes. In a mutual call every rank reads
// all posts of every other.
func (b *Board) begin(size int, mutual bool) {
	b.exchange.settle()
	b.room, b.roomEnd, b.lockstep = 0, 0, mutual && b.cpuSharers != nil && size <= lockstepSize
	b.swapping = mutual && b.intact
	if b.paired = b.swapping && len(b.slots) == 2; b.paired {
		b.exchange.cells[0], b.exchange.cells[1] = b.exchange.cells[1], b.exchange.cells[0]
		if b.exchange.suit(size) {
			b.room = b.exchange.buffer(b.me, 1-b.me, size)
			b.roomEnd = b.room.Add(bufferSize(sizeClass(size)))
		}
	}
	b.call += 1 << chunkBits
	b.posting = size
}

// cell returns the cell of a rank's post.
func (b *Board) cell(rank, chunk int) *cell {
	if b.paired && chunk == 0 {
		return mem.At[cell](b.exchange.cells[rank&1])
	}
	return &b.slots[rank].cells[b.cellIndex(chunk)]
}

// reserve returns where to write the data of a post, once that is free.
func (b *Board) reserve(chunk, size int) mem.Addr {
	data, now, previous := mem.Of(&b.cell(b.me, chunk).inline), b.call+stamp(chunk), stamp(0)
	if chunk > 0 || !b.paired {
		last := &b.cellStamps[b.cellIndex(chunk)]
		previous, *last = *last, now
	}
	switch {
	case size <= InlineSize:
	case b.room.Add(size) <= b.roomEnd:
		data, b.room = b.room, b.room.Add(mem.RoundUp(size, mem.CacheLine))
	default:
		data, previous = b.claimArea(size, now, previous)
	}
	if previous > b.allDone {
		b.awaitDone(previous)
	}
	return data
}

// claimArea takes the next size bytes of the area, and raises previous to the last post in them.
// Short calls keep to the start of the area, which then stays in the caches.
func (b *Board) claimArea(size int, now, previous stamp) (mem.Addr, stamp) {
	b.earned = min(b.earned+size/bytesPerNewByte, b.Area)
	end := min(max(min(b.posting, b.Area)*b.Lap, b.Area/LeastChunks), max(b.earned, LeastChunks*b.Chunk))
	if size = mem.RoundUp(size, mem.CacheLine); b.free+size > end {
		b.free = 0
	}
	start := b.free
	b.free += size
	for zone := start >> b.zoneShift; zone<<b.zoneShift < b.free; zone++ {
		// A zone that was entered earlier in this lap was found free then.
		if zone<<b.zoneShift >= start {
			previous = max(previous, b.zoneStamps[zone])
		}
		b.zoneStamps[zone] = now
	}
	return mem.Of(b.slots[b.me]).Add(mem.SizeOf[slot]() + start), previous
}

func (b *Board) awaitDone(wanted stamp) {
	least := stamp(math.MaxUint64)
	for rank := range b.slots {
		if rank != b.me {
			least = min(least, b.awaitReader(rank, wanted))
		}
	}
	b.allDone = least
}

// awaitReader returns a rank's done, once that has reached a stamp.
func (b *Board) awaitReader(rank int, wanted stamp) stamp {
	for w := b.progress.Waiter(); ; w.Step() {
		if done := atomic.LoadUint64(&b.slots[rank].done); done >= wanted {
			return done
		}
	}
}

// write copies data into a post.
func (b *Board) write(dst, src mem.Addr, size int) {
	if b.exchange.hold(dst) || dst%mem.CacheLine != 0 {
		shmem.CopyOwned(dst, src, size)
	} else {
		b.writer.Copy(dst, src, size)
	}
}

// publish shows the other ranks a post whose data is written.
func (b *Board) publish(chunk int, p post) {
	c := b.cell(b.me, chunk)
	c.note = uint64(p.total)<<totalShift | uint64(p.data-mem.Of(b.slots[b.me]))/offsetUnit
	if p.mapped {
		c.note |= mappedBit
	}
	shmem.StoreRelease(&c.stamp, b.call+stamp(chunk))
	b.wake()
}

// read waits for a rank's post.
func (b *Board) read(rank, chunk int) post {
	c := b.cell(rank, chunk)
	if !b.holds(c, chunk) {
		b.await(c, chunk)
	}
	return post{mem.Of(b.slots[rank]).Add(int(c.note&(mappedBit-1)) * offsetUnit), int(c.note >> totalShift), c.note&mappedBit != 0}
}

func (b *Board) holds(c *cell, chunk int) bool {
	return atomic.LoadUint64(&c.stamp) == b.call+stamp(chunk)
}

// await spins first, even where ranks take turns on a CPU, if all ranks on this one need what it needs.
// To yield would only pass the CPU round them.
func (b *Board) await(c *cell, chunk int) {
	for turn := 0; turn < lockstepSpins && b.lockstep && b.sharersHavePosted(chunk); turn++ {
		if shmem.Relax(); b.holds(c, chunk) {
			return
		}
	}
	b.progress.Await(&c.stamp, b.call+stamp(chunk))
}

func (b *Board) sharersHavePosted(chunk int) bool {
	for _, rank := range b.cpuSharers {
		if !b.holds(b.cell(rank, chunk), chunk) {
			return false
		}
	}
	return true
}

// finish says that this rank will read nothing more up to a chunk; with lastChunk, in this call.
func (b *Board) finish(chunk int) {
	shmem.StoreRelease(&b.slots[b.me].done, b.call+stamp(chunk))
	b.wake()
}

func (b *Board) wake() {
	for _, word := range b.wakeWords {
		word.Wake()
	}
}

// barrier has every rank post nothing, and read that from every other.
//
// Cost: 1 round, in which a rank writes one cache line and reads n-1.
func (b *Board) Barrier() {
	b.begin(0, true)
	b.publish(0, post{data: b.reserve(0, 0)})
	for rank := range b.slots {
		if rank != b.me {
			b.read(rank, 0)
		}
	}
	b.finish(lastChunk)
}
