package coll

import (
	"testing"

	"golang.org/x/sys/unix"

	"gompi/core/datatype"
	"gompi/core/op"
	"gompi/core/p2p"
	"gompi/core/progress"
	"gompi/core/sched"
	"gompi/internal/mem"
)

func (m *member) sumOfRanks(team *Team) {
	m.t.Helper()
	sum := []int{team.Rank()}
	if m.check(team.AllreduceInts(sum, op.Sum)); sum[0] != team.size*(team.size-1)/2 {
		m.t.Errorf("the ranks add up to %d", sum[0])
	}
}

func (m *member) another(salt uint64) *Team {
	return m.engine.NewTeam(p2p.Channel{Context: m.channel.Context.Derive(salt), Rank: m.Rank(), Peers: m.channel.Peers})
}

func TestSeatsKeepToCacheLines(t *testing.T) {
	if mem.SizeOf[cell]() != mem.CacheLine || mem.SizeOf[seat]()%mem.CacheLine != 0 || height(boardRanks) != boardHeight {
		t.Errorf("a cell has %d bytes and a seat %d", mem.SizeOf[cell](), mem.SizeOf[seat]())
	}
}

func TestOnlyALastingTeamGetsABoard(t *testing.T) {
	runTeam(t, oneCache.job(3, env{"BOARD_AFTER": "5"}), func(m *member) {
		for call := range 8 {
			sent := m.engine.messages.Counters.MessagesSent
			m.sumOfRanks(m.Team)
			if (m.board != nil) != (call >= 5) || (m.engine.messages.Counters.MessagesSent == sent) != (call > 5) {
				t.Errorf("after call %d, having a board is %v", call, m.board != nil)
			}
		}
	})
}

func TestAllFallBackIfOneRankHasNoRoomForABoard(t *testing.T) {
	runTeam(t, oneCache.job(3, env{"BOARD_AFTER": "0", "BOARDS": "1"}), func(m *member) {
		if m.Rank() == 2 {
			m.engine.boards++
		}
		if m.sumOfRanks(m.Team); m.board != nil {
			t.Error("the team has a board beyond one rank's limit")
		}
		m.engine.boards = 0
		for range boardRetry {
			m.sumOfRanks(m.Team)
		}
		if m.board == nil {
			t.Error("the team never asked again")
		}
	})
}

func TestFreedBoardsHoldNoMemory(t *testing.T) {
	runTeam(t, oneCache.job(3, env{"BOARD_AFTER": "0", "BOARDS": "2"}), func(m *member) {
		const size = 1 << 20
		data, _ := m.words(size / 8)
		var file unix.Stat_t
		for i := range 20 {
			team := m.another(uint64(100 + i))
			if m.check(team.Bcast(datatype.Bytes(data, size), i%3)); team.board == nil {
				t.Errorf("team %d has no board", i)
			}
			team.Free()
		}
		m.check(m.Barrier())
		if m.check(unix.Fstat(m.engine.messages.Segment.FD(), &file)); file.Blocks*512 > size {
			t.Errorf("the segment still holds %d bytes", file.Blocks*512)
		}
	})
}

func TestABoardIsReplacedBeforeItsStampsRunOut(t *testing.T) {
	runTeam(t, oneCache.job(3, env{"BOARD_AFTER": "0"}), func(m *member) {
		m.sumOfRanks(m.Team)
		old := m.board
		old.call = lastCall - 3<<chunkBits
		for range 6 {
			m.sumOfRanks(m.Team)
		}
		if m.board == nil || m.board == old {
			t.Error("the team has no new board")
		}
	})
}

// A planner starts a reduction in the background, as the collectives of a file do.
type planner struct {
	*member
	job     progress.Job
	planned *sched.Schedule
	done    chan bool
}

func (p *planner) Advance() bool {
	var err error
	p.planned, err = p.PlanAllreduce(InPlace, datatype.Buffer{Type: datatype.Int64}, op.Max)
	p.check(err)
	close(p.done)
	return true
}

func TestAReductionPlannedDuringAnotherLeavesItsOperation(t *testing.T) {
	done := make(chan bool)
	runTeam(t, oneCache.job(3, env{"BOARD_AFTER": "0"}), func(m *member) {
		m.sumOfRanks(m.Team)
		m.sumOfRanks(m.Team)
		p := &planner{member: m, done: done}
		if p.job.Task = p; m.Rank() == 0 {
			m.engine.messages.Progress.Schedule(&p.job)
		} else {
			<-done
		}
		if m.sumOfRanks(m.Team); m.Rank() != 0 {
			p.done = make(chan bool)
			p.Advance()
		}
		m.check(p.planned.Start().Finish())
	})
}

func TestNearTeamsUseBoardsAndNoBoardSpansCaches(t *testing.T) {
	runTeam(t, machines[2].job(10, env{"BOARD_AFTER": "0"}), func(m *member) {
		if m.sumOfRanks(m.Team); m.board != nil || m.near.board == nil || m.near.size != 3-m.Rank()%5/3 {
			t.Errorf("rank %d has a near team of %d", m.Rank(), m.near.size)
		}
	})
}

func TestALargeTeamsBoardIsSmall(t *testing.T) {
	for _, ranks := range []int{roomyRanks + 1, 64, 100, boardRanks} {
		sizes := layout{nodes: 1, caches: 1, cores: ranks}.teams(t)[0].surveyed().boardSizes()
		if spares := sizes.sparesIn(0, ranks); spares.end() > 66<<20 || sizes.area < leastChunks*sizes.chunk {
			t.Errorf("%d ranks map %d bytes, with %+v", ranks, spares.end(), sizes)
		}
	}
}
