package board

import (
	"sync/atomic"

	"gompi/core/errs"
	"gompi/internal/mem"
	"gompi/shmem"
)

const (
	cells = 64
	// cellStride is the distance between the first cells of two successive calls. It is odd, so that calls
	// with one post go through all the cells, and large, so that a call with several is not in the way of the next.
	cellStride = 17

	// InlineSize is the most data that travels in a post's cell, in the same cache line as its stamp.
	InlineSize = mem.CacheLine - 16

	// The fields of a cell's header.
	offsetUnit = 16
	mappedBit  = 1 << 22
	totalShift = 23
)

// A slot is the part of a board that belongs to one rank. Its area follows it. Processors fetch cache lines
// in pairs, so each of the first two fields has a pair to itself. The first is one that is rarely written, because
// Go checks a pointer for nil by reading the byte that it points to.
type slot struct {
	sleepers [MaxRanks / 64]atomic.Uint64
	_        [mem.CacheLine]byte
	done     stamp
	_        [2*mem.CacheLine - 8]byte
	cells    [cells]cell
}

// A cell is the cache line that announces a post.
type cell struct {
	stamp  stamp
	header uint64 // the post's total, above mappedBit, above the offset of its data from the slot
	inline [InlineSize]byte
}

// A post is what a reader learns from a cell.
type post struct {
	data mem.Addr
	// total is the size of the writer's whole buffer, of which the post may be one chunk.
	total int
	// mapped says that data holds only the shmem.Location of the bytes, which are still in the writer's buffer.
	mapped bool
}

func (b *Board) cellIndex(number int) uint64 {
	return (b.first>>postBits*cellStride + uint64(number)) % cells
}

// cell returns the cell of a rank's post in the current call.
func (b *Board) cell(rank, number int) *cell {
	if number == 0 && b.exchange.paired {
		return mem.At[cell](b.exchange.cells[rank&1])
	}
	return &b.slots[rank].cells[b.cellIndex(number)]
}

// publish shows the other ranks a post, whose data has been written where reserve said.
func (b *Board) publish(number int, p post) {
	c := b.cell(b.me, number)
	b.count(mem.Of(c), mem.CacheLine, write)
	c.header = uint64(p.total)<<totalShift | uint64(p.data-mem.Of(b.slots[b.me]))/offsetUnit
	if p.mapped {
		c.header |= mappedBit
	}
	b.newest = b.first + stamp(number)
	shmem.StoreRelease(&c.stamp, b.newest)
	if !b.readersNamed {
		b.lastForAny = b.newest
	}
	b.wake()
}

// postCopy posts size bytes, in a call with an agreed size.
func (b *Board) postCopy(number int, src mem.Addr, size int) error {
	data, err := b.reserve(number, size)
	if err == nil {
		b.copyIn(data, src, size)
		b.publish(number, post{data: data, total: b.size})
	}
	return err
}

// postLocation posts where the readers can map a buffer of total bytes.
func (b *Board) postLocation(number int, location shmem.Location, total int) error {
	data, err := b.reserve(number, mem.SizeOf[shmem.Location]())
	if err == nil {
		*mem.At[shmem.Location](data) = location
		b.publish(number, post{data: data, total: total, mapped: true})
	}
	return err
}

// read waits for a rank's post. In a call with an agreed size, it fails if the writer was given another.
func (b *Board) read(rank, number int) (post, error) {
	c := b.cell(rank, number)
	b.count(mem.Of(c), mem.CacheLine, read)
	if !b.holds(c, number) {
		if err := b.awaitPost(rank, number, c); err != nil {
			return post{}, err
		}
	}
	total := int(c.header >> totalShift)
	if total != b.size && b.size != anySize {
		return post{}, b.mismatch(total, rank)
	}
	return post{mem.Of(b.slots[rank]).Add(int(c.header&(mappedBit-1)) * offsetUnit), total, c.header&mappedBit != 0}, nil
}

func (b *Board) holds(c *cell, number int) bool {
	return atomic.LoadUint64(&c.stamp) == b.first+stamp(number)
}

// attach returns the address of size bytes at an offset in the data of a rank's post, mapped or not. The
// address of mapped data is good only until this rank next waits.
func (b *Board) attach(rank int, p post, offset, size int) (mem.Addr, error) {
	if !p.mapped {
		return p.data.Add(offset), nil
	}
	data, ok := b.messages.Space.Attach(mem.At[shmem.Location](p.data).Add(offset), size)
	if !ok {
		return 0, errUnmapped(rank)
	}
	return data, nil
}

func errUnmapped(rank int) error {
	return errs.New(errs.NoMem, "the buffer of rank %d could not be mapped; raise vm.max_map_count, or set GOMPI_SHARE_BUFFERS=0", rank)
}
