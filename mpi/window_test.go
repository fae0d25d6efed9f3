package mpi_test

import (
	"slices"
	"testing"

	"gompi/mpi"
	"gompi/mpi/mpitest"
)

// onOneHostAndOnSeveral runs a test over shared memory, and then over messages alone.
func onOneHostAndOnSeveral(t *testing.T, ranks int, main func(*mpi.Comm) error) {
	for _, hosts := range []string{"1", "2"} {
		t.Setenv("GOMPI_HOSTS", hosts)
		mpitest.Run(t, ranks, main)
	}
}

func TestWindowsBetweenFences(t *testing.T) {
	onOneHostAndOnSeveral(t, 3, func(c *mpi.Comm) error {
		const n = 5000
		me, next, previous := c.Rank(), (c.Rank()+1)%3, (c.Rank()+2)%3
		w, err := mpi.NewWindow[int](c, n+1)
		if err != nil {
			return err
		}
		src, got := block(me, next, n), make([]int, n)
		succeeds(t, w.Fence(), w.Put(src, next, 1), w.Accumulate([]int{me + 1}, 0, 0, mpi.Sum))
		clear(src) // which an access has finished with
		succeeds(t, w.Fence(), w.Get(got, next, 1))
		gets(t, "Get", nil, got, block(me, next, n))
		gets(t, "Put", nil, slices.Clone(w.Local()), append([]int{6 * max(1-me, 0)}, block(previous, me, n)...))

		fails(t, w.Put(src, next, 2), mpi.ErrRange, "")
		fails(t, w.Put(src, next, -1), mpi.ErrRange, "")
		fails(t, w.Put(src, 3, 0), mpi.ErrRank, "no rank 3")
		succeeds(t, w.Fence(), w.Free())
		fails(t, w.Fence(), mpi.ErrArg, "freed")
		return nil
	})
}

func TestWindowsUnderLocks(t *testing.T) {
	const ranks, rounds = 4, 25
	onOneHostAndOnSeveral(t, ranks, func(c *mpi.Comm) error {
		w, err := mpi.NewWindow[int32](c, 3)
		if err != nil {
			return err
		}
		fails(t, w.Unlock(0), mpi.ErrSync, "")
		for range rounds {
			value := []int32{0}
			succeeds(t, w.Lock(1), w.Get(value, 1, 0))
			value[0]++
			succeeds(t, w.Put(value, 1, 0), w.Unlock(1), w.LockAll(), errorOf(w.FetchAndOp(2, 1, 1, mpi.Sum)))
			for guess, old := int32(-1), int32(0); old != guess && err == nil; {
				guess = old
				old, err = w.CompareAndSwap(guess, guess+3, 1, 2)
			}
			succeeds(t, err, w.Flush(1), w.UnlockAll())
		}
		if succeeds(t, c.Barrier(), w.RLock(1), w.Sync()); c.Rank() == 1 {
			same(t, "the counters", w.Local(), []int32{ranks * rounds, 2 * ranks * rounds, 3 * ranks * rounds})
		}
		succeeds(t, w.Unlock(1))
		return w.Free()
	})
}

func TestAllocGivesZeroesThatCanBeSent(t *testing.T) {
	mpitest.Run(t, 2, func(c *mpi.Comm) error {
		const n = 1 << 17
		for range 2 {
			buf, free, err := mpi.Alloc[int](c, n)
			gets(t, "Alloc", err, buf, make([]int, n))
			copy(buf, block(c.Rank(), 0, n))
			err = mpi.Bcast(c, buf, 1)
			same(t, "the broadcast is whole", []any{slices.Equal(buf, block(1, 0, n)), err}, []any{true, nil})
			free()
			free()
		}
		_, _, err := mpi.Alloc[int](c, -1)
		fails(t, err, mpi.ErrCount, "-1")
		return nil
	})
}
