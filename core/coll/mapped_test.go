package coll

import (
	"testing"

	"gompi/core/datatype"
	"gompi/core/op"
	"gompi/core/sched"
)

// Mappable buffers must not pass through rings or the board, whose bytes can be counted.
func TestLongCallsCopyMappableBuffersOnce(t *testing.T) {
	const ranks, count = 3, 150_000
	runTeam(t, oneCache.job(ranks, env{"BOARD_AFTER": "0"}), func(m *member) {
		m.check(m.Barrier())
		m.startOver(true)
		in, terms := m.words(count)
		out, sums := m.words(count)
		for i := range terms {
			terms[i] = uint64(i + m.Rank())
		}
		recv := datatype.Buffer{Addr: out, Count: count, Type: datatype.Int64}
		persistent, err := m.PlanAllreduce(in, recv, op.Sum)
		m.check(err)
		request := persistent.Persist()
		again := func() error { return sched.FirstError(request.Start(), request.Finish()) }
		for i, call := range []func() error{
			func() error { return m.Allreduce(in, recv, op.Sum) },
			func() error { return finish(m.PlanAllreduce(in, recv, op.Sum)) },
			again, again,
			func() error { return sched.FirstError(m.Reduce(in, recv, op.Sum, 1), m.Bcast(recv, 1)) },
		} {
			clear(sums)
			sent := m.pool.messages.Counters.BytesSent
			m.check(call())
			if sent = m.pool.messages.Counters.BytesSent - sent; sent > 100 {
				t.Errorf("call %d sent %d bytes", i, sent)
			}
			for j, sum := range sums {
				if sum != uint64(ranks*j+3) {
					t.Errorf("rank %d: call %d gave %d for element %d", m.Rank(), i, sum, j)
					break
				}
			}
		}
		request.Free()
	})
}

func TestLongNonblockingReductionsOfDifferentSizesFail(t *testing.T) {
	runTeam(t, oneCache.job(3, nil), func(m *member) {
		count := 50_000 + m.Rank()/2
		addr, _ := m.words(count)
		if finish(m.PlanAllreduce(InPlace, datatype.Buffer{Addr: addr, Count: count, Type: datatype.Int64}, op.Sum)) == nil {
			t.Errorf("rank %d noticed nothing", m.Rank())
		}
		m.sumOfRanks(m.Team)
	})
}
