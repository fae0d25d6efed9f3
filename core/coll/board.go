package coll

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
//	header | seat 0 | seat 1 | ... | spares        seat: done | cell 0 ... cell 63 | area
//
// The spares, which change hands, are described in board_spares.go. Only its owner writes a seat. It
// fills a post's data, in the cell if that fits and otherwise in the area, then the cell's note, and
// publishes its stamp last. When it has read all that it wants up to some stamp, it publishes that in
// done. A cell or a part of the area is used again only when every other rank is done with the stamp
// that it last held, which bounds how far a rank runs ahead.
//
// A rank that waits for room cannot be part of a cycle. It needs the others to be done only with
// posts older than those that it has itself yet to read, because a rank posts at most ahead+1 chunks
// beyond what it has read, and a lap of the area holds leastChunks.
type board struct {
	seats     []*seat
	wakeWords []*shmem.WakeWord // of the other ranks
	me        int
	progress  *progress.Loop
	space     *shmem.Space
	block     shmem.Block
	writer    shmem.Writer
	boardSizes

	mates    []int // the ranks that share this one's CPU, if they are all that do
	lockstep bool  // in the current call, none of them has work to do without all posts

	spares        spares
	intact        bool     // the ranks have never given up a mutual call half way
	swapping      bool     // the current call may use the spares
	paired        bool     // and the team is of two, so its first posts are in the spare cells
	room, roomEnd mem.Addr // what is left of this rank's slot in such a call

	call    stamp // of the first chunk of the current call
	allDone stamp // the least that the others' done was when last read

	cellStamps [cells]stamp
	zoneStamps [zones]stamp // the last post in each zone of the area
	zoneShift  int
	earned     int // how much of the area has been worth its page faults
	free       int // where the next post goes in the area
	posting    int // about how much this rank posts in the current call

	totals   []int           // that each rank gave in the current call
	operands operands        // of the current fold
	vectors  []sharedVectors // of the current mapped reduction
}

// boardSizes are the same on all ranks.
type boardSizes struct {
	chunk int // the most bytes in a post; a power of two
	area  int // a power of two, and at least leastChunks chunks
	ahead int // how many chunks a rank posts beyond the one that it reads
	lap   int // a call uses up to this many times its size of the area
	// A rank that has more than so many bytes to post says where they can be mapped instead: in a call in
	// which every rank reads all posts, and in any other.
	mutualCopied, copied int
}

const (
	cells       = 64
	inlineSize  = mem.CacheLine - 16
	leastChunks = 8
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

type seat struct {
	done  stamp
	_     [2*mem.CacheLine - 8]byte // processors fetch lines in pairs
	cells [cells]cell
}

type cell struct {
	stamp stamp
	// note is the size of all that the rank gives in the call, above mappedBit and the data's offset from its seat.
	note   uint64
	inline [inlineSize]byte
}

// A post is a chunk that a rank has given.
type post struct {
	data   mem.Addr
	total  int
	mapped bool // the data is only the location of all that the rank gives
}

func (b *board) slot(chunk int) uint64 { return (b.call>>chunkBits*cellStride + uint64(chunk)) % cells }

// begin starts a call in which this rank posts about size bytes. In a mutual call every rank reads
// all posts of every other.
func (b *board) begin(size int, mutual bool) {
	b.spares.settle()
	b.room, b.roomEnd, b.lockstep = 0, 0, mutual && b.mates != nil && size <= lockstepSize
	b.swapping = mutual && b.intact
	if b.paired = b.swapping && len(b.seats) == 2; b.paired {
		b.spares.cells[0], b.spares.cells[1] = b.spares.cells[1], b.spares.cells[0]
		if b.spares.suit(size) {
			b.room = b.spares.slot(b.me, 1-b.me, size)
			b.roomEnd = b.room.Add(slotSize(spareClass(size)))
		}
	}
	b.call += 1 << chunkBits
	b.posting = size
}

// cell returns the cell of a rank's post.
func (b *board) cell(rank, chunk int) *cell {
	if b.paired && chunk == 0 {
		return mem.At[cell](b.spares.cells[rank&1])
	}
	return &b.seats[rank].cells[b.slot(chunk)]
}

// reserve returns where to write the data of a post, once that is free.
func (b *board) reserve(chunk, size int) mem.Addr {
	data, now, previous := mem.Of(&b.cell(b.me, chunk).inline), b.call+stamp(chunk), stamp(0)
	if chunk > 0 || !b.paired {
		last := &b.cellStamps[b.slot(chunk)]
		previous, *last = *last, now
	}
	switch {
	case size <= inlineSize:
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
func (b *board) claimArea(size int, now, previous stamp) (mem.Addr, stamp) {
	b.earned = min(b.earned+size/bytesPerNewByte, b.area)
	end := min(max(min(b.posting, b.area)*b.lap, b.area/leastChunks), max(b.earned, leastChunks*b.chunk))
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
	return mem.Of(b.seats[b.me]).Add(mem.SizeOf[seat]() + start), previous
}

func (b *board) awaitDone(wanted stamp) {
	least := stamp(math.MaxUint64)
	for rank := range b.seats {
		if rank != b.me {
			least = min(least, b.awaitReader(rank, wanted))
		}
	}
	b.allDone = least
}

// awaitReader returns a rank's done, once that has reached a stamp.
func (b *board) awaitReader(rank int, wanted stamp) stamp {
	for w := b.progress.Waiter(); ; w.Step() {
		if done := atomic.LoadUint64(&b.seats[rank].done); done >= wanted {
			return done
		}
	}
}

// write copies data into a post.
func (b *board) write(dst, src mem.Addr, size int) {
	if b.spares.hold(dst) || dst%mem.CacheLine != 0 {
		shmem.CopyOwned(dst, src, size)
	} else {
		b.writer.Copy(dst, src, size)
	}
}

// publish shows the other ranks a post whose data is written.
func (b *board) publish(chunk int, p post) {
	c := b.cell(b.me, chunk)
	c.note = uint64(p.total)<<totalShift | uint64(p.data-mem.Of(b.seats[b.me]))/offsetUnit
	if p.mapped {
		c.note |= mappedBit
	}
	shmem.StoreRelease(&c.stamp, b.call+stamp(chunk))
	b.wake()
}

// read waits for a rank's post.
func (b *board) read(rank, chunk int) post {
	c := b.cell(rank, chunk)
	if !b.holds(c, chunk) {
		b.await(c, chunk)
	}
	return post{mem.Of(b.seats[rank]).Add(int(c.note&(mappedBit-1)) * offsetUnit), int(c.note >> totalShift), c.note&mappedBit != 0}
}

func (b *board) holds(c *cell, chunk int) bool {
	return atomic.LoadUint64(&c.stamp) == b.call+stamp(chunk)
}

// await spins first, even where ranks take turns on a CPU, if all ranks on this one need what it needs.
// To yield would only pass the CPU round them.
func (b *board) await(c *cell, chunk int) {
	for turn := 0; turn < lockstepSpins && b.lockstep && b.matesHavePosted(chunk); turn++ {
		if shmem.Relax(); b.holds(c, chunk) {
			return
		}
	}
	b.progress.Await(&c.stamp, b.call+stamp(chunk))
}

func (b *board) matesHavePosted(chunk int) bool {
	for _, rank := range b.mates {
		if !b.holds(b.cell(rank, chunk), chunk) {
			return false
		}
	}
	return true
}

// finish says that this rank will read nothing more up to a chunk; with lastChunk, in this call.
func (b *board) finish(chunk int) {
	shmem.StoreRelease(&b.seats[b.me].done, b.call+stamp(chunk))
	b.wake()
}

func (b *board) wake() {
	for _, word := range b.wakeWords {
		word.Wake()
	}
}

// barrier has every rank post nothing, and read that from every other.
//
// Cost: 1 round, in which a rank writes one cache line and reads n-1.
func (b *board) barrier() {
	b.begin(0, true)
	b.publish(0, post{data: b.reserve(0, 0)})
	for rank := range b.seats {
		if rank != b.me {
			b.read(rank, 0)
		}
	}
	b.finish(lastChunk)
}
