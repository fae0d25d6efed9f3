package mpi_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"runtime"
	"sync"
	"testing"

	"gompi/mpi"
	"gompi/mpi/mpitest"
)

// TestStress also runs under mpiexec, from tests/gopackage, with each rank in a process of its own.
func TestStress(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	var collector sync.WaitGroup
	defer collector.Wait()
	defer stop()
	collector.Go(func() {
		for ctx.Err() == nil {
			runtime.GC() // which also shrinks stacks
		}
	})
	if os.Getenv("PMI_FD") != "" {
		mpi.Run(stress)
	} else {
		mpitest.Run(t, 3, stress)
	}
}

func stress(world *mpi.Comm) error {
	const goroutines, rounds = 24, 6
	failures := make(chan error, goroutines)
	for g := range goroutines {
		c, err := world.Dup()
		if err != nil {
			return err
		}
		go func() {
			var err error
			random := rand.New(rand.NewPCG(uint64(g), 0)) // the same on every rank
			for round := 0; round < rounds && err == nil; round++ {
				x := exchange{world, c, g, round, 1 << random.IntN(19), random.IntN(300)}
				x.size += random.IntN(x.size)
				err = deeper(random.IntN(100), x.run)
			}
			failures <- err
		}()
	}
	for range goroutines {
		if err := <-failures; err != nil {
			return err
		}
	}
	return nil
}

// deeper calls f with so many more KiB of stack in use.
//
//go:noinline
func deeper(depth int, f func() error) error {
	var frame [1024]byte
	if frame[depth] = 1; depth == 0 {
		return f()
	}
	err := deeper(depth-1, f)
	if frame[depth] != 1 {
		return fmt.Errorf("a frame at depth %d was overwritten", depth)
	}
	return err
}

// An exchange is one round of one goroutine.
type exchange struct {
	world, own                    *mpi.Comm
	goroutine, round, size, depth int
}

func (x exchange) byteAt(rank, i int) byte {
	return byte(31*rank + 7*x.goroutine + 3*x.round + i + i>>8)
}

func (x exchange) fill(data []byte) []byte {
	for i := range data {
		data[i] = x.byteAt(x.world.Rank(), i)
	}
	return data
}

func (x exchange) verify(what string, data []byte, want func(i int) byte) error {
	for i, got := range data {
		if got != want(i) {
			return fmt.Errorf("goroutine %d, round %d: byte %d of %d in %s is %d, and not %d", x.goroutine, x.round, i, len(data), what, got, want(i))
		}
	}
	return nil
}

func (x exchange) run() error {
	size := x.world.Size()
	next, previous := (x.world.Rank()+1)%size, (x.world.Rank()+size-1)%size
	fromPrevious := func(i int) byte { return x.byteAt(previous, i) }
	sum := func(i int) (total byte) {
		for rank := range size {
			total += x.byteAt(rank, i)
		}
		return total
	}

	// The arrays would be on the stack, were it not for their requests. Only requests refer to what is sent.
	var small, smallSums [200]byte
	long, longSums := make([]byte, x.size), make([]byte, x.size)
	requests := []mpi.Request{
		mpi.Irecv(x.world, small[:], previous, x.goroutine),
		mpi.Issend(x.world, x.fill(make([]byte, len(small))), next, x.goroutine),
		mpi.Isend(x.world, x.fill(make([]byte, x.size)), next, x.goroutine),
		mpi.Iallreduce(x.own, x.fill(make([]byte, len(small))), smallSums[:], func(a, b byte) byte { return a + b }),
	}
	err := deeper(x.depth, func() error { // the stack moves while they are under way
		if _, err := mpi.Recv(x.world, long, previous, x.goroutine); err != nil {
			return err
		}
		return mpi.Allreduce(x.own, x.fill(make([]byte, x.size)), longSums, mpi.Sum)
	})
	for _, err := range []error{err, mpi.WaitAll(background, requests...),
		x.verify("the short message", small[:], fromPrevious), x.verify("the long message", long, fromPrevious),
		x.verify("the short sums", smallSums[:], sum), x.verify("the long sums", longSums, sum),
	} {
		if err != nil {
			return err
		}
	}
	return nil
}
