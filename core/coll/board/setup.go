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

// A header starts a board. It has a page to itself, so that each slot can be placed on its own NUMA node.
type header struct {
	left atomic.Int64 // how many ranks have left the board
}

func (c *Config) slotSize() int { return mem.RoundUp(mem.SizeOf[slot]()+c.Area, mem.PageSize) }

func (c *Config) slotOffset(rank int) int { return mem.PageSize + rank*c.slotSize() }

// Bytes returns the size of the shared memory that a board of so many ranks needs.
func (c *Config) Bytes(ranks int) int {
	exchange := exchangeAt(mem.Addr(c.slotOffset(ranks)), ranks, c.Area)
	return int(exchange.end())
}

// Place puts a rank's slot on a NUMA node. It must be called before any rank has used the board.
func (c *Config) Place(block shmem.Block, rank, node int) {
	block.Prefer(c.slotOffset(rank), c.slotSize(), node)
}

// New returns this rank's view of a board in a zeroed block, which all ranks of the channel have mapped.
// If siteOf is nil, the tree ignores where the ranks run.
func New(messages *p2p.Endpoint, ch *p2p.Channel, block shmem.Block, c Config, siteOf func(rank int) tree.Site) *Board {
	n := ch.Peers.Size()
	b := &Board{
		Config: c, me: ch.Rank, messages: messages, guard: ch.Guard, block: block,
		space:    space{zoneShift: bits.Len(uint(c.Area/zones)) - 1, lastFor: make([]stamp, n)},
		exchange: exchangeAt(block.Addr.Add(c.slotOffset(n)), n, c.Area),
		operands: make([]mem.Addr, n), totals: make([]int, n), locations: make([]Locations, n),
	}
	for rank := range n {
		b.slots = append(b.slots, mem.At[slot](block.Addr.Add(c.slotOffset(rank))))
		b.wakeWords = append(b.wakeWords, messages.WakeWordOf(ch.Peers.Proc(rank)))
	}
	b.ordered = c.newView(tree.New(n, c.FanIn, func(int) tree.Site { return tree.Site{} }), b.me)
	b.machine, b.previous = b.ordered, b.ordered.Path(max(b.me-1, 0))
	if siteOf != nil {
		b.machine = c.newView(tree.New(n, c.FanIn, siteOf), b.me)
	}
	if b.OneGroup() {
		b.cpuSharers, b.exchange.usable = cpuSharers(messages, ch.Peers), true
	}
	return b
}

// cpuSharers returns the ranks that take turns on this one's CPU, or nil if it has a CPU of its own or
// shares it with a process outside the team.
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

// Leave gives up the board. It does not wait for slower ranks, which may still be reading this one's last
// posts, so the last rank to leave frees the memory.
func (b *Board) Leave() {
	if int(mem.At[header](b.block.Addr).left.Add(1)) == len(b.slots) {
		b.messages.Segment.Free(b.block)
	} else {
		b.block.Unmap()
	}
}
