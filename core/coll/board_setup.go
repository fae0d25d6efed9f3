package coll

import (
	"gompi/core/coll/board"
	"gompi/core/op"
	"gompi/internal/door"
	"gompi/shmem"
)

// nextBoard returns the board for a blocking call, or nil if it must use messages. All ranks get the
// same answer. A team gets its board only after some calls, so one that is soon freed never pays.
func (t *Team) nextBoard() *board.Board {
	if b := t.readyBoard(); b != nil {
		return b
	}
	return t.nextBoardSlow()
}

// readyBoard is nextBoard if the team has one already, and otherwise nil.
func (t *Team) readyBoard() *board.Board {
	if b := t.board; b != nil && !b.Exhausted() {
		return b
	}
	return nil
}

// fitsBoard reports whether a team that has been surveyed is of a shape that works in shared memory.
func (t *Team) fitsBoard() bool {
	return !t.Inter() && t.oneJob && !t.distant && t.levels == nil && t.size >= 2 && t.size <= board.MaxRanks
}

func (t *Team) nextBoardSlow() *board.Board {
	s := t.pool.messages.Settings
	if !t.surveyed().fitsBoard() {
		return nil
	}
	if t.boardless++; t.boardless > s.CollBoardAfter {
		// The set-up's own collectives come through here too, and must find no board due.
		t.boardless = -boardRetry
		t.leaveBoard() // one that has run out of stamps
		t.setUpBoard() //door:recurses 1
	}
	return t.board
}

// setUpBoard has rank 0 allocate a board and the others map it. It stands only if all of them could.
func (t *Team) setUpBoard() {
	e, segment := t.pool, t.pool.messages.Segment
	sizes := t.boardConfig()
	size := sizes.Bytes(t.size)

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
	door.Ordinary(func() { t.board = board.New(e.messages, &t.channel, block, sizes) })
	t.boardless = e.messages.Settings.CollBoardAfter
}

func (t *Team) leaveBoard() {
	if t.board != nil {
		t.board.Leave()
		t.board = nil
		t.pool.boards--
	}
}
