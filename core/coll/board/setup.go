package board

import (
	"math/bits"
	"sync/atomic"

	"gompi/core/coll/tree"
	"gompi/core/group"
	"gompi/core/p2p"
	"gompi/internal/mem"
	"gompi/shmem"
)

// A header starts a board.
type header struct {
	left atomic.Int64 // how many ranks have left; the last frees the memory
	_    [2*mem.CacheLine - 8]byte
}

func (c *Config) slotAt(rank int) int { return mem.SizeOf[header]() + rank*(mem.SizeOf[slot]()+c.Area) }

func (c *Config) exchangeIn(block mem.Addr, ranks int) exchange {
	return exchangeAt(block.Add(mem.RoundUp(c.slotAt(ranks), mem.PageSize)), ranks, c.Area)
}

// Bytes returns the size of the shared memory that a board of so many ranks needs.
func (c *Config) Bytes(ranks int) int {
	exchange := c.exchangeIn(0, ranks)
	return int(exchange.end())
}

// New returns this rank's view of a board in a zeroed block, which all ranks of the channel have mapped.
func New(messages *p2p.Endpoint, ch *p2p.Channel, block shmem.Block, c Config) *Board {
	n := ch.Peers.Size()
	b := &Board{
		me: ch.Rank, progress: messages.Progress, segment: messages.Segment, block: block, Config: c, exchange: c.exchangeIn(block.Addr, n), intact: true,
		zoneShift: bits.Len(uint(c.Area/zones)) - 1, cpuSharers: cpuSharers(messages, ch.Peers),
		totals: make([]int, n), operands: Operands{At: make([]mem.Addr, n)}, space: messages.Space, vectors: make([]Locations, n),
	}
	for rank := range n {
		b.slots = append(b.slots, mem.At[slot](block.Addr.Add(c.slotAt(rank))))
		b.operands.Merges = append(b.operands.Merges, uint8(tree.Merges(rank, n)))
		if rank != b.me {
			b.wakeWords = append(b.wakeWords, messages.WakeWordOf(ch.Peers.Proc(rank)))
		}
	}
	return b
}

// cpuSharers returns the ranks that have this one's home, or nil if a process outside the team has it too.
func cpuSharers(messages *p2p.Endpoint, team *group.Group) (ranks []int) {
	first, end := messages.Progress.Home.Sharers()
	for member := first; member < end; member++ {
		rank := team.Rank(group.Proc(messages.Segment.Card(member).Rank))
		if rank == group.Undefined {
			return nil
		}
		ranks = append(ranks, rank)
	}
	return ranks
}

// Exhausted reports whether the board has no stamps left for another call.
func (b *Board) Exhausted() bool { return b.call == lastCall }

// Leave does not wait: slower ranks may still be reading this one's last posts.
func (b *Board) Leave() {
	if int(mem.At[header](b.block.Addr).left.Add(1)) == len(b.slots) {
		b.segment.Free(b.block)
	} else {
		b.block.Unmap()
	}
}

// MaxCalls is how many calls a board's stamps can tell apart.
const MaxCalls = lastCall >> chunkBits

// SkipTo sets the number of calls that have been made. All ranks must do so between the same two calls.
func (b *Board) SkipTo(calls uint64) { b.call = calls << chunkBits }
