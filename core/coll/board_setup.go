package coll

import (
	"math/bits"
	"sync/atomic"

	"gompi/core/group"
	"gompi/core/op"
	"gompi/internal/door"
	"gompi/internal/mem"
	"gompi/shmem"
)

// A boardHeader starts a board.
type boardHeader struct {
	left atomic.Int64 // how many ranks have left; the last frees the memory
	_    [2*mem.CacheLine - 8]byte
}

func (s *boardSizes) seatAt(rank int) int {
	return mem.SizeOf[boardHeader]() + rank*(mem.SizeOf[seat]()+s.area)
}

func (s *boardSizes) sparesIn(block mem.Addr, ranks int) spares {
	return sparesAt(block.Add(mem.RoundUp(s.seatAt(ranks), mem.PageSize)), ranks, s.area)
}

// nextBoard returns the board for a blocking call, or nil if it must use messages. All ranks get the
// same answer. A team gets its board only after some calls, so one that is soon freed never pays.
func (t *Team) nextBoard() *board {
	if b := t.readyBoard(); b != nil {
		return b
	}
	return t.nextBoardSlow()
}

// readyBoard is nextBoard if the team has one already, and otherwise nil.
func (t *Team) readyBoard() *board {
	if b := t.board; b != nil && b.call != lastCall {
		return b
	}
	return nil
}

// fitsBoard reports whether a team that has been surveyed is of a shape that works in shared memory.
func (t *Team) fitsBoard() bool {
	return !t.Inter() && t.oneJob && !t.distant && t.levels == nil && t.size >= 2 && t.size <= boardRanks
}

func (t *Team) nextBoardSlow() *board {
	s := t.engine.messages.Settings
	if !t.surveyed().fitsBoard() {
		return nil
	}
	if t.boardless++; t.boardless > s.CollBoardAfter {
		// The set-up's own collectives come through here too, and must find no board due.
		t.boardless = -boardRetry
		t.leaveBoard() // one that has run out of stamps
		t.setUpBoard()
	}
	return t.board
}

// setUpBoard has rank 0 allocate a board and the others map it. It stands only if all of them could.
func (t *Team) setUpBoard() {
	e, segment := t.engine, t.engine.messages.Segment
	sizes := t.boardSizes()
	spares := sizes.sparesIn(0, t.size)
	size := int(spares.end())

	// Another thread may set up a board while this one waits, so the place is taken first.
	e.boards++
	allowed := e.boards <= e.messages.Settings.CollBoards
	var block shmem.Block
	if allowed && t.Rank() == 0 {
		block, _ = segment.AllocOptional(size, int(e.messages.Self().Place.Memory))
	}
	offset := [1]int{}
	if block.Addr != 0 {
		offset[0] = block.Offset
	}
	err := BcastValues(t, offset[:], 0)
	if allowed && t.Rank() != 0 && err == nil && offset[0] != 0 {
		block, _ = segment.Map(offset[0], size)
	}
	mapped := [1]int{min(int(block.Addr), 1)}
	if err := t.AllreduceInts(mapped[:], op.Min); err != nil || mapped[0] == 0 {
		if e.boards--; block.Addr != 0 {
			block.Unmap() // nobody has touched it, so it holds no memory
		}
		return
	}
	door.Ordinary(func() { t.board = t.newBoard(block, sizes) })
	t.boardless = e.messages.Settings.CollBoardAfter
}

func (t *Team) newBoard(block shmem.Block, sizes boardSizes) *board {
	messages := t.engine.messages
	b := &board{
		me: t.Rank(), progress: messages.Progress, block: block, boardSizes: sizes, spares: sizes.sparesIn(block.Addr, t.size), intact: true,
		zoneShift: bits.Len(uint(sizes.area/zones)) - 1,
		totals:    make([]int, t.size), operands: operands{at: make([]mem.Addr, t.size)},
		space: messages.Space, vectors: make([]sharedVectors, t.size),
	}
	for rank := range t.size {
		b.seats = append(b.seats, mem.At[seat](block.Addr.Add(sizes.seatAt(rank))))
		b.operands.closes = append(b.operands.closes, uint8(closes(rank, t.size)))
		if rank != b.me {
			b.wakeWords = append(b.wakeWords, messages.WakeWordOf(t.channel.Peers.Proc(rank)))
		}
	}
	b.mates = t.mates()
	return b
}

// mates returns the ranks that have this one's home, or nil if a process outside the team has it too.
func (t *Team) mates() (ranks []int) {
	messages := t.engine.messages
	first, end := messages.Progress.Home.Sharers()
	for member := first; member < end; member++ {
		rank := t.channel.Peers.Rank(group.Proc(messages.Segment.Card(member).Rank))
		if rank == group.Undefined {
			return nil
		}
		ranks = append(ranks, rank)
	}
	return ranks
}

// leaveBoard does not wait: slower ranks may still be reading this one's last posts.
func (t *Team) leaveBoard() {
	b := t.board
	if b == nil {
		return
	}
	t.board = nil
	t.engine.boards--
	if int(mem.At[boardHeader](b.block.Addr).left.Add(1)) == t.size {
		t.engine.messages.Segment.Free(b.block)
	} else {
		b.block.Unmap()
	}
}
