package coll

import (
	"runtime"
	"slices"
	"testing"

	"gompi/core/datatype"
	"gompi/core/errs"
	"gompi/core/op"
	"gompi/core/sched"
	"gompi/internal/mem"
)

func (m *member) expectClass(what string, err error, want errs.Class) {
	m.t.Helper()
	if got := errs.ClassOf(err); got != want {
		m.t.Errorf("rank %d: %s gave class %d (%v), want %d", m.Rank(), what, got, err, want)
	}
}

// only returns the class on one rank, and success on the others.
func (m *member) only(rank int, class errs.Class) errs.Class {
	if m.Rank() == rank {
		return class
	}
	return errs.Success
}

func TestRanksThatDisagreeOnASizeGetErrorsAndStayInStep(t *testing.T) {
	for i := range 8 {
		name, ranks := []string{"flat", "whole", "board", "mapped"}[i/2], 2+i%2*2
		odd := ranks / 2
		runTeam(t, oneCache.job(ranks, forcings[name]), func(m *member) {
			for _, sizes := range [][2]int{{2, 1}, {1, 0}, {20000, 3}, {20000, 9000}} {
				m.startOver(true)
				count := sizes[0]
				if m.Rank() == odd {
					count = sizes[1]
				}
				ints := func(n int) (datatype.Buffer, *uint64) {
					addr, values := m.words(n + 1)
					values[n] = 77
					return datatype.Buffer{Addr: addr, Count: n, Type: datatype.Int64}, &values[n]
				}
				one, oneGuard := ints(count)
				all, allGuard := ints(ranks * count)
				many := Equal(all.Slice(0, count))

				m.expectClass("a long bcast", m.Bcast(one, 0), m.only(odd, errs.Truncate))
				m.expectClass("a long gather", m.Gather(one, many, odd), m.only(odd, errs.Truncate))
				m.expectClass("a long scatter", m.Scatter(many, one, 0), m.only(odd, errs.Truncate))
				m.expectClass("a long allgather", m.Allgather(one, many), m.only(odd, errs.Truncate))
				m.expectClass("a long alltoall", m.Alltoall(&Blocks{Addr: InPlace}, many), m.only(odd, errs.Truncate))
				if err := m.Bcast(one, odd); m.Rank() != odd {
					m.expectClass("a short bcast", err, errs.NotSame)
				}
				if err := m.Reduce(all.Addr, one, op.Sum, odd); m.Rank() == odd {
					m.expectClass("a long reduce", err, errs.Truncate)
				}
				if err := m.Allreduce(all.Addr, one, op.Sum); err == nil {
					t.Errorf("rank %d: an allreduce of %v items succeeded", m.Rank(), sizes)
				}
				if err := m.Scan(all.Addr, one, op.Sum); (err == nil) != (m.Rank() < odd) {
					t.Errorf("rank %d: a scan of %v items gave %v", m.Rank(), sizes, err)
				}
				if m.sumOfRanks(m.Team); *oneGuard != 77 || *allGuard != 77 {
					t.Errorf("rank %d: a buffer overflowed", m.Rank())
				}
			}
		})
	}
}

// In a tree of several groups, the ranks that disagree may never read each other's posts, and may be in different algorithms.
func TestRanksOfADeepTreeThatDisagreeOnASizeAllReturn(t *testing.T) {
	const ranks = 16
	runTeam(t, machines[4].job(ranks, env{"BOARD_AFTER": "0", "CHUNK": "4K", "FLAT_RANKS": "2"}), func(m *member) {
		for _, sizes := range [][2]int{{2, 1}, {1, 0}, {1, 9000}, {9000, 3}, {9000, 5000}} {
			for _, odd := range [][]int{{0}, {15}, {1, 5, 9, 13}} { // the last is a whole NUMA node
				m.startOver(true)
				count := sizes[0]
				if slices.Contains(odd, m.Rank()) {
					count = sizes[1]
				}
				in, _ := m.words(ranks * count)
				out, values := m.words(ranks*count + 1)
				values[ranks*count] = 77
				one := datatype.Buffer{Addr: out, Count: count, Type: datatype.Int64}
				given := datatype.Buffer{Addr: in, Count: count, Type: datatype.Int64}

				if m.Allreduce(in, one, op.Sum) == nil || m.Allgather(given, Equal(one)) == nil {
					t.Errorf("rank %d: an allreduce or an allgather of %v items succeeded", m.Rank(), sizes)
				}
				if err := m.Reduce(in, one, op.Sum, 2); m.Rank() == 2 && err == nil {
					t.Errorf("a reduce of %v items succeeded", sizes)
				}
				if err := m.Scan(in, one, op.Sum); (err == nil) != (m.Rank() < max(odd[0], 1)) {
					t.Errorf("rank %d: a scan of %v items gave %v", m.Rank(), sizes, err)
				}
				if err := m.Bcast(one, 2); (err == nil) != (count == sizes[0]) {
					t.Errorf("rank %d: a broadcast of %v items gave %v", m.Rank(), sizes, err)
				}
				if err := m.Alltoall(Equal(given), Equal(one)); err == nil && count == min(sizes[0], sizes[1]) {
					t.Errorf("rank %d: an all-to-all of %v items truncated nothing", m.Rank(), sizes)
				}
				if m.sumOfRanks(m.Team); values[ranks*count] != 77 {
					t.Errorf("rank %d: a buffer overflowed", m.Rank())
				}
			}
		}
	})
}

// An operation that calls MPI, or another thread while it runs, advances schedules in its middle.
func TestAnOperationMayReenterTheEngine(t *testing.T) {
	for _, name := range []string{"flat", "tree", "sliced", "halving", "board", "deep"} {
		runTeam(t, oneCache.job(5, forcings[name]), func(m *member) {
			add := userOp(m, func(x, y uint64) uint64 {
				m.pool.messages.Progress.Poll()
				return x + y
			}, op.User{Commutative: true})
			vector := func() (datatype.Buffer, []uint64) {
				addr, values := m.words(50)
				for i := range values {
					values[i] = uint64(i)
				}
				return datatype.Buffer{Addr: addr, Count: len(values), Type: datatype.Int64}, values
			}
			a, inBackground := vector()
			b, inForeground := vector()
			s, err := m.PlanAllreduce(InPlace, a, add)
			m.check(err)
			request := s.Start()
			m.check(m.Allreduce(InPlace, b, add))
			m.check(request.Finish())
			for i := range inBackground {
				if inBackground[i] != uint64(5*i) || inForeground[i] != uint64(5*i) {
					t.Errorf("%s: sum %d is %d and %d", name, i, inBackground[i], inForeground[i])
				}
			}
		})
	}
}

func TestAnOperationThatForbidsChunksSeesWholeVectors(t *testing.T) {
	const count = 2503
	for name, forcing := range forcings {
		runTeam(t, oneCache.job(4, forcing), func(m *member) {
			whole := op.New(op.User{Whole: true, Commutative: true, Function: func(_, _ mem.Addr, n int, _ *datatype.Type) {
				if n != count {
					t.Errorf("%s: the operation got %d items", name, n)
				}
			}})
			for stride := 1; stride <= 8; stride += 7 {
				addr, _ := m.words(count * stride)
				b := datatype.Buffer{Addr: addr, Count: count, Type: spaced(t, datatype.Int64, stride)}
				m.check(m.Allreduce(InPlace, b, whole))
				m.check(m.Scan(InPlace, b, whole))
				m.check(m.ReduceScatter(InPlace, &Blocks{Addr: addr, Type: b.Type, Counts: Wide([]int{1, 2, 500, 2000})}, whole))
			}
		})
	}
}

func TestSteadyCollectivesAllocateNothing(t *testing.T) {
	for _, name := range []string{"flat", "sliced", "board", "deep"} {
		runTeam(t, oneCache.job(3, forcings[name]), func(m *member) {
			in, _ := m.words(300)
			out, _ := m.words(300)
			b := datatype.Buffer{Addr: out, Count: 100, Type: datatype.Double}
			send, recv := Equal(datatype.Bytes(in, 800)), Equal(b)
			// Pools grow when ranks first drift apart, so some stretch, not each, must be clean.
			least := []int{1}
			for stretch := 0; stretch < 10 && least[0] > 0; stretch++ {
				var before, after runtime.MemStats
				runtime.ReadMemStats(&before)
				for range 20 {
					m.check(sched.FirstError(m.Allreduce(in, b, op.Sum), finish(m.PlanAllreduce(in, b, op.Sum))))
					m.check(sched.FirstError(m.Bcast(b, 1), m.Alltoall(send, recv)))
					m.check(sched.FirstError(m.Scan(in, b, op.Max), m.Barrier()))
				}
				runtime.ReadMemStats(&after)
				least[0] = int(after.Mallocs - before.Mallocs)
				m.check(m.AllreduceInts(least, op.Min))
			}
			if least[0] > 0 {
				t.Errorf("%s: %d allocations", name, least[0])
			}
		})
	}
}
