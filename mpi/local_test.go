package mpi_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"gompi/mpi"
	"gompi/mpi/mpitest"
)

// untilTimeout is the context that mpitest.Run makes.
func untilTimeout(t *testing.T) context.Context {
	deadline, limited := t.Deadline()
	if !limited {
		return t.Context()
	}
	ctx, cancel := context.WithDeadline(t.Context(), deadline.Add(-time.Second))
	t.Cleanup(cancel)
	return ctx
}

func mentions(t *testing.T, err error, patterns ...string) {
	t.Helper()
	for _, pattern := range patterns {
		if !regexp.MustCompile(pattern).MatchString(fmt.Sprint(err)) {
			t.Errorf("nothing matches %q in:\n%v", pattern, err)
		}
	}
}

func TestADeadlockIsReportedWithItsLines(t *testing.T) {
	t.Parallel()
	var line int
	err := mpi.RunLocal(untilTimeout(t), 3, func(c *mpi.Comm) error {
		switch c.Rank() {
		case 0:
			var helper sync.WaitGroup
			defer helper.Wait()
			helper.Go(func() {
				_, _, line, _ = runtime.Caller(0)
				fails(t, errorOf(mpi.Recv(c, []int{0}, 1, 7)), mpi.ErrEnded, "mpi.Recv")
			})
		case 1:
			return mpi.WaitAll(t.Context(), mpi.Isend(c, []int{1}, 0, 8), c.Ibarrier())
		}
		return nil
	})
	fails(t, err, mpi.ErrDeadlock, "deadlock")
	mentions(t, err, fmt.Sprintf(`rank 0: mpi.Recv from rank 1 with tag 7 on MPI_COMM_WORLD, in .*local_test.go:%d\)`, line+1),
		`rank 1: mpi.WaitAll for a collective operation on MPI_COMM_WORLD, in `, `rank 2: the end of mpi.Run`, `tag 8`)
}

// The report takes under two seconds, so these ranks would be in it.
func TestAGoroutineThatWaitsForTimeIsNoDeadlock(t *testing.T) {
	t.Parallel()
	mpitest.Run(t, 2, func(c *mpi.Comm) error {
		if c.Rank() == 0 {
			time.AfterFunc(3*time.Second, func() { succeeds(t, mpi.Send(c, []int{1}, 0, 0)) })
			succeeds(t, errorOf(mpi.Recv(c, []int{0}, 0, 0)))
		}
		return nil
	})
}

func TestOneRanksFailureEndsTheOthers(t *testing.T) {
	broken := errors.New("broken")
	for want, failure := range map[string]func(*mpi.Comm) error{
		"rank 1: broken":                                  func(*mpi.Comm) error { return broken },
		"rank 1: its goroutine exited":                    func(*mpi.Comm) error { runtime.Goexit(); return nil },
		"rank 1: mpi.Comm.Abort was called with status 3": func(c *mpi.Comm) error { c.Abort(3); return nil },
	} {
		var kept *mpi.Comm
		err := mpi.RunLocal(t.Context(), 3, func(c *mpi.Comm) error {
			if c.Rank() == 1 {
				kept = c
				return failure(c)
			}
			err := c.Barrier()
			fails(t, err, mpi.ErrEnded, "")
			return err
		})
		same(t, "the error", fmt.Sprint(err), want)
		fails(t, kept.Barrier(), mpi.ErrEnded, "")
	}
	mentions(t, mpi.RunLocal(t.Context(), 2, func(c *mpi.Comm) error {
		return errorOf(mpi.AllreduceValue(c, 0, func(a, b int) int { return a / b }))
	}), "the function of a reduction panicked: .*divide by zero", "local_test.go")
	fails(t, mpi.RunLocal(t.Context(), 0, nil), mpi.ErrArg, "0 ranks")
}

func TestTheEndOfTheContextSaysWhereRanksWait(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	err := mpi.RunLocal(ctx, 1, func(c *mpi.Comm) error {
		cancel()
		return errorOf(mpi.Probe[byte](background, c, 0, 4))
	})
	fails(t, err, context.Canceled, "rank 0: mpi.Probe from rank 0 with tag 4")
}

func TestTheCheckModeFailsALocalJob(t *testing.T) {
	t.Setenv("GOMPI_CHECK", "1")
	mentions(t, mpi.RunLocal(t.Context(), 2, func(c *mpi.Comm) error {
		if c.Rank() == 0 {
			return mpi.Send(c, []float64{1}, 1, 0)
		}
		return errorOf(mpi.Recv(c, []int{0}, 0, 0))
	}), "the datatypes do not match", `mpi.Send sends .* in .*local_test.go:\d+`, "mpi.Recv expects")
	mentions(t, mpi.RunLocal(t.Context(), 2, func(c *mpi.Comm) error { return mpi.Bcast(c, []int{0}, c.Rank()) }), "the root of mpi.Bcast")
}

func TestTheCheckModeAcceptsEveryCollective(t *testing.T) {
	t.Setenv("GOMPI_CHECK", "1")
	TestCollectivesMoveEqualBlocks(t)
	TestCollectivesMoveVaryingBlocks(t)
	TestReductionsByABuiltin(t)
}

func TestAJobLeavesNothingBehind(t *testing.T) {
	count := func() (n int) {
		maps, _ := os.ReadFile("/proc/self/maps")
		descriptors, _ := os.ReadDir("/proc/self/fd")
		return strings.Count(string(maps), "/memfd:") + len(descriptors)
	}
	before := count()
	mpitest.Run(t, 3, func(c *mpi.Comm) error {
		go mpi.Probe[byte](background, c, 0, 0) //nolint:errcheck // it never finds anything
		for range 40 {
			succeeds(t, c.Barrier())
		}
		return errorOf(mpi.NewWindow[int](c, 100))
	})
	same(t, "the mappings and descriptors", count(), before)
}
