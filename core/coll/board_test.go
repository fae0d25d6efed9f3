package coll

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"gompi/core/coll/board"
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
	return m.pool.NewTeam(p2p.Channel{Context: m.channel.Context.Derive(salt), Rank: m.Rank(), Peers: m.channel.Peers})
}

func TestOnlyALastingTeamGetsABoard(t *testing.T) {
	runTeam(t, oneCache.job(3, env{"BOARD_AFTER": "5"}), func(m *member) {
		for call := range 8 {
			sent := m.pool.messages.Counters.MessagesSent
			m.sumOfRanks(m.Team)
			if (m.board != nil) != (call >= 5) || (m.pool.messages.Counters.MessagesSent == sent) != (call > 5) {
				t.Errorf("after call %d, having a board is %v", call, m.board != nil)
			}
		}
	})
}

func TestAllFallBackIfOneRankHasNoRoomForABoard(t *testing.T) {
	runTeam(t, oneCache.job(3, env{"BOARD_AFTER": "0", "BOARDS": "1"}), func(m *member) {
		if m.Rank() == 2 {
			m.pool.boards++
		}
		if m.sumOfRanks(m.Team); m.board != nil {
			t.Error("the team has a board beyond one rank's limit")
		}
		m.pool.boards = 0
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
		if m.check(unix.Fstat(m.pool.messages.Segment.FD(), &file)); file.Blocks*512 > size {
			t.Errorf("the segment still holds %d bytes", file.Blocks*512)
		}
	})
}

func TestABoardIsReplacedBeforeItsStampsRunOut(t *testing.T) {
	runTeam(t, oneCache.job(3, env{"BOARD_AFTER": "0"}), func(m *member) {
		m.sumOfRanks(m.Team)
		old := m.board
		old.SkipTo(board.MaxCalls - 3)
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
			m.pool.messages.Progress.Schedule(&p.job)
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

func TestEachHostHasABoardThatSpansItsCaches(t *testing.T) {
	runTeam(t, machines[3].job(8, env{"BOARD_AFTER": "0"}), func(m *member) {
		if m.sumOfRanks(m.Team); m.board != nil || m.onHost.board == nil || m.onHost.size != 4 || m.onHost.board.OneGroup() {
			t.Errorf("rank %d has a team of %d on its host", m.Rank(), m.onHost.size)
		}
	})
}

func TestABoardGrowsNoFasterThanItsTeam(t *testing.T) {
	for _, ranks := range []int{board.ExchangeRanks + 1, 100, board.MaxRanks} {
		c := layout{1, 1, 1, 1, ranks, false}.teams(t)[0].located().boardConfig()
		if c.Bytes(ranks) > ranks*(2<<20+16<<10) || c.Area < board.PassesPerArea*c.Pass || c.Pass < max(c.Chunk, 2*mem.CacheLine*ranks) {
			t.Errorf("%d ranks map %d bytes, with %+v", ranks, c.Bytes(ranks), c)
		}
	}
}

// A writer wakes only the ranks that have asked it to. One that it missed would sleep for a long time.
func TestALateRankWakesThoseThatSleep(t *testing.T) {
	runTeam(t, machines[4].job(16, env{"BOARD_AFTER": "0"}), func(m *member) {
		m.pool.messages.Progress.Policy.Sleep = time.Hour
		addr, _ := m.words(1)
		for late := range m.size {
			if m.Rank() == late {
				time.Sleep(3 * time.Millisecond)
			}
			m.sumOfRanks(m.Team)
			for range 70 { // the root runs out of cells, and sleeps until the others are done with them
				m.check(m.Bcast(datatype.Bytes(addr, 8), late))
			}
		}
	})
}

// Sizes and kinds change at every call, so exchange buffers change hands while other ranks run ahead.
func TestMutualCallsAmongOthers(t *testing.T) {
	tries := []func(*member, trial){tryAlltoall, tryAlltoall, tryAllgather, tryReduction, tryBcast,
		func(m *member, _ trial) { m.check(m.Barrier()) }}
	for _, ranks := range []int{2, 3} {
		for _, chunk := range []string{"1K", "32K"} {
			t.Run(fmt.Sprint(ranks, "/", chunk), func(t *testing.T) {
				runTeam(t, oneCache.job(ranks, env{"BOARD_AFTER": "0", "CHUNK": chunk}), func(m *member) {
					random := rand.New(rand.NewPCG(3, uint64(ranks)))
					for range 1500 {
						c := drawTrial(random, ranks)
						m.used, c.planned = 0, false
						tries[random.IntN(len(tries))](m, c)
					}
				})
			})
		}
	}
}
