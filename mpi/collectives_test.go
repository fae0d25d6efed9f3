package mpi_test

import (
	"fmt"
	"slices"
	"testing"

	"gompi/mpi"
	"gompi/mpi/mpitest"
)

// block returns n numbers that tell their author and their addressee.
func block(from, to, n int) []int {
	b := make([]int, n)
	for i := range b {
		b[i] = 1_000_000*(from+1) + 100_000*to + i
	}
	return b
}

func joined(ranks int, part func(rank int) []int) []int {
	all := []int{}
	for rank := range ranks {
		all = append(all, part(rank)...)
	}
	return all
}

// A form runs the blocking or the nonblocking one of a pair.
type form func(blocking func() error, nonblocking func() mpi.Request) error

// inBothForms runs a test on several sizes of job and of block.
func inBothForms(t *testing.T, test func(t *testing.T, c *mpi.Comm, n int, run form)) {
	for _, ranks := range []int{1, 2, 5} {
		t.Run(fmt.Sprint(ranks, " ranks"), func(t *testing.T) {
			mpitest.Run(t, ranks, func(c *mpi.Comm) error {
				for _, n := range []int{0, 3, 1100} {
					test(t, c, n, func(blocking func() error, _ func() mpi.Request) error { return blocking() })
					test(t, c, n, func(_ func() error, nonblocking func() mpi.Request) error { return wait(nonblocking()) })
				}
				return nil
			})
		})
	}
}

// gets checks what a collective leaves in recv, and clears that for the next.
func gets(t *testing.T, name string, err error, recv, want []int) {
	t.Helper()
	if err != nil || !slices.Equal(recv, want) {
		t.Errorf("%s gave %v and the error %v, and should give %v", name, recv[:min(len(recv), 20)], err, want[:min(len(want), 20)])
	}
	clear(recv)
}

func TestCollectivesMoveEqualBlocks(t *testing.T) {
	inBothForms(t, func(t *testing.T, c *mpi.Comm, n int, run form) {
		me, root := c.Rank(), c.Size()-1
		mine, one, all := block(me, 0, n), make([]int, n), make([]int, n*c.Size())
		everybodys := joined(c.Size(), func(rank int) []int { return block(rank, 0, n) })
		dealt := joined(c.Size(), func(rank int) []int { return block(me, rank, n) })
		var allAtRoot, dealtAtRoot, gathered []int
		if me == root {
			allAtRoot, dealtAtRoot, gathered = all, dealt, everybodys
		}
		succeeds(t, run(c.Barrier, c.Ibarrier))

		copy(one, mine)
		err := run(func() error { return mpi.Bcast(c, one, root) }, func() mpi.Request { return mpi.Ibcast(c, one, root) })
		gets(t, "Bcast", err, one, block(root, 0, n))
		err = run(func() error { return mpi.Scatter(c, dealtAtRoot, one, root) }, func() mpi.Request { return mpi.Iscatter(c, dealtAtRoot, one, root) })
		gets(t, "Scatter", err, one, block(root, me, n))
		for _, send := range [][]int{mine, all[me*n:][:n]} { // the second is in place
			copy(send, mine)
			err = run(func() error { return mpi.Gather(c, send, allAtRoot, root) }, func() mpi.Request { return mpi.Igather(c, send, allAtRoot, root) })
			gets(t, "Gather", err, allAtRoot, gathered)
			copy(send, mine)
			err = run(func() error { return mpi.Allgather(c, send, all) }, func() mpi.Request { return mpi.Iallgather(c, send, all) })
			gets(t, "Allgather", err, all, everybodys)
		}
		for _, send := range [][]int{dealt, all} {
			copy(send, dealt)
			err = run(func() error { return mpi.Alltoall(c, send, all) }, func() mpi.Request { return mpi.Ialltoall(c, send, all) })
			gets(t, "Alltoall", err, all, joined(c.Size(), func(rank int) []int { return block(rank, me, n) }))
		}
	})
}

func TestCollectivesMoveVaryingBlocks(t *testing.T) {
	inBothForms(t, func(t *testing.T, c *mpi.Comm, n int, run form) {
		me, root := c.Rank(), c.Size()/2
		length := func(rank int) int { return (rank + 1) % 3 * n }
		mine, counts := block(me, 0, length(me)), joined(c.Size(), func(rank int) []int { return []int{length(rank)} })
		everybodys := joined(c.Size(), func(rank int) []int { return block(rank, 0, length(rank)) })
		one, all := make([]int, len(mine)), make([]int, len(everybodys))
		var room, gathered, rootCounts []int
		if me == root {
			room, gathered, rootCounts = all, everybodys, counts
		}
		err := run(func() error { return mpi.Gatherv(c, mine, room, rootCounts, root) },
			func() mpi.Request { return mpi.Igatherv(c, mine, room, rootCounts, root) })
		gets(t, "Gatherv", err, room, gathered)
		err = run(func() error { return mpi.Scatterv(c, gathered, one, rootCounts, root) },
			func() mpi.Request { return mpi.Iscatterv(c, gathered, one, rootCounts, root) })
		gets(t, "Scatterv", err, one, mine)
		err = run(func() error { return mpi.Allgatherv(c, mine, all, counts) }, func() mpi.Request { return mpi.Iallgatherv(c, mine, all, counts) })
		gets(t, "Allgatherv", err, all, everybodys)

		dealt := joined(c.Size(), func(rank int) []int { return block(me, rank, length(rank)) })
		recv, recvCounts := make([]int, length(me)*c.Size()), slices.Repeat([]int{length(me)}, c.Size())
		err = run(func() error { return mpi.Alltoallv(c, dealt, recv, counts, recvCounts) },
			func() mpi.Request { return mpi.Ialltoallv(c, dealt, recv, counts, recvCounts) })
		gets(t, "Alltoallv", err, recv, joined(c.Size(), func(rank int) []int { return block(rank, me, length(me)) }))

		parts, err := mpi.GatherSlices(c, mine, root)
		gets(t, "GatherSlices", err, slices.Concat(parts...), gathered)
		parts, err = mpi.AllgatherSlices(c, mine)
		gets(t, "AllgatherSlices", err, joined(len(parts), func(rank int) []int { return []int{len(parts[rank])} }), counts)
		gets(t, "AllgatherSlices", err, slices.Concat(parts...), everybodys)
	})
}

// affine composes two maps x -> ax+b modulo 1000, each written as 1000a+b. It is not commutative.
func affine(f, g int) int {
	a, b, c, d := f/1000%1000, f%1000, g/1000%1000, g%1000
	return a*c%1000*1000 + (b*c+d)%1000
}

func reductions[O mpi.Op[int]](op O, oracle func(a, b int) int) func(*testing.T, *mpi.Comm, int, form) {
	return func(t *testing.T, c *mpi.Comm, n int, run form) {
		me, size := c.Rank(), c.Size()
		vector := func(rank int) []int {
			return joined(n*size, func(i int) []int { return []int{(2*rank+3)*1000 + (7*rank+i)%1000} })
		}
		over := func(ranks int) []int {
			result := vector(0)
			for rank := 1; rank < ranks; rank++ {
				for i, x := range vector(rank) {
					result[i] = oracle(result[i], x)
				}
			}
			return result
		}
		mine, total, recv := vector(me), over(size), make([]int, n*size)
		for _, send := range [][]int{mine, recv} { // the second is in place
			copy(send, mine)
			err := run(func() error { return mpi.Allreduce(c, send, recv, op) }, func() mpi.Request { return mpi.Iallreduce(c, send, recv, op) })
			gets(t, "Allreduce", err, recv, total)
			copy(send, mine)
			err = run(func() error { return mpi.Scan(c, send, recv, op) }, func() mpi.Request { return mpi.Iscan(c, send, recv, op) })
			gets(t, "Scan", err, recv, over(me+1))
			copy(send, mine)
			want := slices.Clone(recv)
			if me > 0 {
				want = over(me)
			}
			err = run(func() error { return mpi.Exscan(c, send, recv, op) }, func() mpi.Request { return mpi.Iexscan(c, send, recv, op) })
			gets(t, "Exscan", err, recv, want)
			var atRoot []int
			if copy(send, mine); me == size-1 {
				atRoot = recv
			}
			err = run(func() error { return mpi.Reduce(c, send, atRoot, op, size-1) }, func() mpi.Request { return mpi.Ireduce(c, send, atRoot, op, size-1) })
			gets(t, "Reduce", err, atRoot, total[:len(atRoot)])
		}
		err := run(func() error { return mpi.ReduceScatter(c, mine, recv[:n], op) }, func() mpi.Request { return mpi.IreduceScatter(c, mine, recv[:n], op) })
		gets(t, "ReduceScatter", err, recv[:n], total[me*n:][:n])
		counts := append(make([]int, size-1), n*size)
		err = run(func() error { return mpi.ReduceScatter(c, mine, recv[:counts[me]], op, counts...) },
			func() mpi.Request { return mpi.IreduceScatter(c, mine, recv[:counts[me]], op, counts...) })
		gets(t, "ReduceScatter with counts", err, recv[:counts[me]], total[:counts[me]])
	}
}

func TestReductionsByABuiltin(t *testing.T) {
	inBothForms(t, reductions(mpi.Sum, func(a, b int) int { return a + b }))
}

func TestReductionsByAFunctionKeepTheOrder(t *testing.T) { inBothForms(t, reductions(affine, affine)) }

func TestBuiltinsSuitTheElementType(t *testing.T) {
	type point struct{ X, Y float32 }
	mpitest.Run(t, 3, func(c *mpi.Comm) error {
		for op, want := range []int{mpi.Sum: 16, mpi.Prod: 126, mpi.Min: 3, mpi.Max: 7, mpi.And: 2, mpi.Or: 7, mpi.Xor: 2}[1:] {
			got, err := mpi.AllreduceValue(c, []int{3, 6, 7}[c.Rank()], mpi.Builtin(op+1))
			same(t, fmt.Sprint("operation ", op+1), []any{got, err}, []any{want, nil})
		}
		all, err := mpi.AllreduceValue(c, [2]bool{true, c.Rank() == 1}, mpi.And)
		same(t, "And of booleans", []any{all, err}, []any{[2]bool{true, false}, nil})
		corner, err := mpi.AllreduceValue(c, point{float32(c.Rank()), -float32(c.Rank())}, mpi.Max)
		same(t, "Max of points", []any{corner, err}, []any{point{2, 0}, nil})

		fails(t, errorOf(mpi.AllreduceValue(c, 1.5, mpi.Xor)), mpi.ErrOp, "mpi.Xor cannot combine")
		fails(t, errorOf(mpi.AllreduceValue(c, padded{}, mpi.Sum)), mpi.ErrOp, "mpi_test.padded; a reduction also takes any func")
		fails(t, errorOf(mpi.AllreduceValue(c, 1, mpi.Builtin(0))), mpi.ErrOp, "no built-in operation 0")
		fails(t, errorOf(mpi.AllreduceValue(c, 1, (func(a, b int) int)(nil))), mpi.ErrOp, "nil")
		return nil
	})
}

func TestSlicesMustHaveTheRightLengths(t *testing.T) {
	mpitest.Run(t, 2, func(c *mpi.Comm) error {
		a, b := make([]int, 8), make([]int, 8)
		fails(t, mpi.Allreduce(c, a, b[:7], mpi.Sum), mpi.ErrCount, "recv has 7 elements, and must have 8")
		fails(t, mpi.Allgather(c, a[:3], b), mpi.ErrCount, "recv has 8 elements, and must have 6")
		fails(t, mpi.Scatter(c, a, b[:3], c.Rank()), mpi.ErrCount, "send has 8 elements, and must have 6")
		fails(t, mpi.Alltoall(c, a[:7], b[:7]), mpi.ErrCount, "do not make 2 equal blocks")
		fails(t, mpi.Allgatherv(c, a[:4], b, nil), mpi.ErrCount, "0 counts for 2 blocks")
		fails(t, mpi.Allgatherv(c, a[:4], b, []int{-1, 9}), mpi.ErrCount, "counts[0] is -1")
		fails(t, mpi.Allgatherv(c, a[:4], b, []int{3, 5}), mpi.ErrCount, "send has 4 elements")
		fails(t, mpi.Alltoallv(c, a, b, []int{4, 4}, []int{4, 3}), mpi.ErrCount, "recv has 8 elements, and must have 7")
		fails(t, mpi.Allreduce(c, a[:4], a[2:6], mpi.Sum), mpi.ErrBuffer, "overlap")
		fails(t, mpi.Allgather(c, a[1:5], a), mpi.ErrBuffer, "not this rank's block")
		fails(t, mpi.Bcast(c, a, 2), mpi.ErrRoot, "the root is 2")
		return nil
	})
}

func TestCommunicatorsAndGrids(t *testing.T) {
	mpitest.Run(t, 6, func(c *mpi.Comm) error {
		me := c.Rank()
		part, err := c.Split(me%3-1, -me)
		if same(t, "a negative color gives nil", part == nil, me%3 == 0); part != nil {
			same(t, "the place in the part", []int{part.Rank(), part.Size()}, []int{1 - me/3, 2})
		}
		host, hostErr := c.SplitShared()
		grid, gridErr := c.Grid([]int{0, 0}, []bool{false, true})
		succeeds(t, err, hostErr, gridErr)
		same(t, "the grid", []any{host.Size(), grid.Dims(), grid.Coords(me), grid.Coords(6)}, []any{6, []int{3, 2}, []int{me / 2, me % 2}, []int(nil)})

		up, down, err := grid.Shift(0, 1)
		beside, rankErr := grid.RankAt(me/2, me%2+1)
		row, rowErr := grid.Sub(false, true)
		succeeds(t, err, rankErr, rowErr)
		orNull := func(rank int) int { return map[bool]int{true: rank, false: mpi.ProcNull}[rank >= 0 && rank < 6] }
		same(t, "the neighbors", []int{up, down, beside, row.Rank()}, []int{orNull(me - 2), orNull(me + 2), me ^ 1, me % 2})

		around := []int{mpi.ProcNull, mpi.ProcNull, 0, 0}
		succeeds(t, mpi.NeighborAllgather(grid, []int{me}, around))
		same(t, "what the neighbors sent", around, []int{up, down, beside, beside})
		faces := make([]int, 4)
		succeeds(t, wait(mpi.IneighborAlltoall(grid, []int{me, 1, me, 2}, faces, 0, 0, 2, 2)))
		same(t, "the faces", faces, []int{beside, 2, beside, 1})

		fails(t, errorOf(grid.RankAt(1)), mpi.ErrArg, "coords has 1 entries for 2 dimensions")
		fails(t, errorOf(c.Grid([]int{4, 0}, nil)), mpi.ErrArg, "")
		small, err := c.Grid([]int{2, 2}, nil)
		same(t, "a rank beyond the grid gets nil", small == nil, me >= 4)
		return err
	})
}
