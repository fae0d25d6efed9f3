package coll

import (
	"gompi/core/coll/board"
	"gompi/core/coll/tree"
	"gompi/core/op"
	"gompi/internal/door"
	"gompi/shmem"
)

// nextBoard returns the board for a blocking call, or nil if the call must use messages. All ranks get the same
// answer. A team gets its board only after a number of calls, so that one which is soon freed never pays for it.
func (t *Team) nextBoard() *board.Board {
	if b := t.readyBoard(); b != nil {
		return b
	}
	return t.nextBoardSlow()
}

// readyBoard returns the board if the team already has one, and otherwise nil.
func (t *Team) readyBoard() *board.Board {
	if b := t.board; b != nil && b.Usable() {
		return b
	}
	return nil
}

// sharesMemory reports whether a team has several ranks, all of which map one host's segment. Its placement must be known.
func (t *Team) sharesMemory() bool { return !t.Inter() && t.oneJob && !t.distant && t.size >= 2 }

func (t *Team) nextBoardSlow() *board.Board {
	if !t.located().sharesMemory() || t.size > board.MaxRanks || t.channel.Guard.Err() != nil {
		return nil
	}
	if t.boardless++; t.boardless > t.pool.messages.Settings.CollBoardAfter {
		// The set-up's own collectives come through here too, and must find that no board is due.
		t.boardless = -boardRetry
		t.leaveBoard() // one that has run out of stamps
		t.setUpBoard() //door:recurses 1
	}
	return t.readyBoard()
}

// setUpBoard has rank 0 allocate a board and the others map it. The team keeps it only if all of them could.
func (t *Team) setUpBoard() {
	pool, messages, config := t.pool, t.pool.messages, t.boardConfig()
	size, node := config.Bytes(t.size), int(messages.Self().Place.Memory)

	// Another thread may set up a board while this one waits, so this one is counted from the start.
	pool.boards++
	allowed := pool.boards <= messages.Settings.CollBoards
	var block shmem.Block
	if allowed && t.Rank() == 0 {
		block, _ = messages.Segment.AllocOptional(size, node)
	}
	allocated := [2]int{1: node}
	if block.Addr != 0 {
		allocated[0] = block.Offset
	}
	err := BcastValues(t, allocated[:], 0)
	if allowed && t.Rank() != 0 && err == nil && allocated[0] != 0 {
		if block, _ = messages.Segment.Map(allocated[0], size); block.Addr != 0 && node != allocated[1] {
			config.Place(block, t.Rank(), node)
		}
	}
	mapped := [1]int{min(int(block.Addr), 1)}
	if err := t.AllreduceInts(mapped[:], op.Min); err != nil || mapped[0] == 0 {
		if pool.boards--; block.Addr != 0 {
			block.Unmap() // nobody has touched it, so it holds no memory
		}
		return
	}
	door.Ordinary(func() {
		var siteOf func(int) tree.Site
		if t.levels != nil {
			siteOf = t.site
		}
		t.board = board.New(messages, &t.channel, block, config, siteOf)
	})
	t.boardless = messages.Settings.CollBoardAfter
}

func (t *Team) leaveBoard() {
	if t.board != nil {
		t.board.Leave()
		t.board = nil
		t.pool.boards--
	}
}
