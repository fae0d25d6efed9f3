package coll

import (
	"math/rand/v2"
	"slices"
	"testing"

	"gompi/core/datatype"
	"gompi/core/group"
	"gompi/core/op"
	"gompi/core/p2p"
	"gompi/core/request"
	"gompi/internal/mem"
)

func TestARepeatedAllreduceIsPlannedOnce(t *testing.T) {
	runTeam(t, oneCache.job(3, nil), func(m *member) {
		addr, _ := m.words(1)
		sum := datatype.Buffer{Addr: addr, Count: 1, Type: datatype.Uint64}
		first, err := m.PlanAllreduce(InPlace, sum, op.Sum)
		m.check(finish(first, err))
		m.check(m.Barrier())
		if len(first.Steps()) == 0 {
			t.Error("the schedule has lost its steps")
		}
		second, err := m.PlanAllreduce(InPlace, sum, op.Sum)
		if m.check(finish(second, err)); second != first {
			t.Error("the second call has another schedule")
		}
	})
}

// Each call mostly repeats the last with its receive buffer, and otherwise differs in one argument.
func TestAKeptScheduleServesOnlyItsOwnCall(t *testing.T) {
	const useMax, longer, inPlace, alone = 1, 2, 4, 8
	runTeam(t, oneCache.job(3, nil), func(m *member) {
		random := rand.New(rand.NewPCG(1, 2))
		self := m.pool.NewTeam(p2p.Channel{Context: m.channel.Context.Derive(1), Peers: group.Range(group.Proc(m.Rank()), 1, 1)})
		send, given := m.words(2)
		recv, got := m.words(2 * 3)
		var flags [3]int
		for round := range uint64(1000) {
			mine := round + uint64(m.Rank())
			given[0], given[1] = mine, mine
			clear(got)
			want, requests := make([]uint64, len(got)), []*request.Request{}
			for i := range flags {
				flags[i] ^= 1 << random.IntN(10)
				team, from, o, result := m.Team, send, op.Sum, 3*round+3
				into := datatype.Buffer{Addr: recv.Add(16 * i), Count: 1 + flags[i]&longer/longer, Type: datatype.Uint64}
				if flags[i]&useMax != 0 {
					o, result = op.Max, round+2
				}
				if flags[i]&alone != 0 {
					team, result = self, mine
				}
				if flags[i]&inPlace != 0 {
					from = InPlace
					mem.Copy(into.Addr, send, into.Size())
				}
				want[2*i], want[2*i+into.Count-1] = result, result
				s, err := team.PlanAllreduce(from, into, o)
				m.check(err)
				requests = append(requests, s.Start())
			}
			for _, r := range requests {
				m.check(r.Finish())
			}
			if !slices.Equal(got, want) {
				t.Errorf("round %d, flags %b: got %v, want %v", round, flags, got, want)
			}
		}
	})
}

func TestAKeptScheduleIsLeftAloneWhileInUse(t *testing.T) {
	runTeam(t, oneCache.job(3, nil), func(m *member) {
		addr, sum := m.words(1)
		buffer := datatype.Buffer{Addr: addr, Count: 1, Type: datatype.Uint64}
		first, err := m.PlanAllreduce(InPlace, buffer, op.Sum)
		m.check(err)
		persistent := first.Persist()
		sum[0] = 1
		m.check(finish(m.PlanAllreduce(InPlace, buffer, op.Sum)))
		m.check(persistent.Start())
		if m.check(persistent.Finish()); sum[0] != 9 {
			t.Errorf("two sums of ones made %d", sum[0])
		}
		if persistent.Free(); len(first.Steps()) != 0 {
			t.Error("a schedule that lost its place never went back to the pool")
		}
	})
}
