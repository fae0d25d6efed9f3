package coll

import (
	"runtime"
	"testing"
	"weak"

	"gompi/core/group"
	"gompi/core/p2p"
	"gompi/shmem/topology"
)

func TestATeamTakesNoPlacementFromAFreedOrSmallerOne(t *testing.T) {
	twoCaches := machine{"two caches", 1, func(rank int) topology.Place { return at(0, rank/2) }}
	runTeam(t, twoCaches.job(4, env{"BOARD_AFTER": "0"}), func(m *member) {
		first := m.Rank() &^ 1
		for salt := uint64(100); salt < 110; salt += 2 {
			pair := m.pool.NewTeam(p2p.Channel{
				Context: m.channel.Context.Derive(salt), Rank: m.Rank() - first, Peers: group.Range(group.Proc(first), 2, 1),
			})
			if m.sumOfRanks(pair); pair.levels != nil || pair.board == nil {
				t.Errorf("two ranks of one cache have %d levels, and the board %p", len(pair.levels), pair.board)
			}
			pair.Free()
			all := m.another(salt + 1)
			if m.sumOfRanks(all); all != pair || len(all.levels) != 2 || all.board.OneGroup() {
				t.Errorf("the team %p, after %p, has %d levels and the board %p", all, pair, len(all.levels), all.board)
			}
			all.Free()
		}
	})
}

func TestFewFreedTeamsAreKept(t *testing.T) {
	runTeam(t, oneCache.job(1, nil), func(m *member) {
		teams, freed := make([]*Team, 10*mostFreed), []weak.Pointer[Team]{}
		for i := range teams {
			teams[i] = m.another(uint64(100 + i))
		}
		for _, team := range teams {
			team.Free()
			freed = append(freed, weak.Make(team))
		}
		clear(teams)
		runtime.GC()
		kept := 0
		for _, team := range freed {
			if team.Value() != nil {
				kept++
			}
		}
		if kept != mostFreed {
			t.Errorf("%d of %d freed teams are kept, want %d", kept, len(freed), mostFreed)
		}
	})
}
