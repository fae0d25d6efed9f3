package mpi_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
	"unsafe"
	"weak"

	"github.com/google/go-cmp/cmp"

	"gompi/mpi"
	"gompi/mpi/mpitest"
)

var background = context.Background()

func same(t *testing.T, what string, got, want any) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s differs (-want +got):\n%s", what, diff)
	}
}

func succeeds(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Error(err)
	}
}

func fails(t *testing.T, err, class error, text string) {
	t.Helper()
	if !errors.Is(err, class) || !strings.Contains(fmt.Sprint(err), text) {
		t.Errorf("the error is %q; it should match %q and contain %q", fmt.Sprint(err), class, text)
	}
}

func errorOf[T any](_ T, err error) error { return err }

func wait(r mpi.Request) error { return errorOf(r.Wait(background)) }

func travels[T any](t *testing.T, c *mpi.Comm, values ...T) {
	t.Helper()
	if c.Rank() == 0 {
		succeeds(t, mpi.Send(c, values, 1, 5), mpi.Send(c, values, 1, 6))
		return
	}
	room := make([]T, len(values)+1)
	s, err := mpi.Recv(c, room, 0, 5)
	same(t, "the status", s, mpi.Status{Source: 0, Tag: 5, Count: len(values)})
	same(t, "the buffer", room, append(slices.Clone(values), *new(T)))
	fresh, s, sliceErr := mpi.RecvSlice[T](background, c, mpi.AnySource, mpi.AnyTag)
	same(t, "the status", s, mpi.Status{Source: 0, Tag: 6, Count: len(values)})
	same(t, "the new slice", fresh, append([]T{}, values...))
	succeeds(t, err, sliceErr)
}

type padded struct {
	Flag  bool
	Value float64
	Inner [2]struct {
		Small int16
		Wave  complex64
	}
	None struct{}
}

func TestEveryTypeWithoutPointersTravels(t *testing.T) {
	var p padded
	p.Flag, p.Value, p.Inner[1].Small, p.Inner[1].Wave = true, 1.5, -3, 2i
	mpitest.Run(t, 2, func(c *mpi.Comm) error {
		travels[byte](t, c)
		travels(t, c, true, false)
		travels(t, c, -1<<62, 3)
		travels(t, c, time.Second, -time.Hour)
		travels(t, c, [2][2]uint16{{1, 2}, {3, 4}})
		travels(t, c, 1+2i)
		travels(t, c, slices.Repeat([]padded{p, {}}, 3000)...)
		return nil
	})
}

func TestBadArgumentsAreRefused(t *testing.T) {
	type record struct {
		ID    int
		Parts [2]struct{ Name string }
	}
	mpitest.Run(t, 2, func(c *mpi.Comm) error {
		one := []int{1}
		fails(t, mpi.Send(c, []record{{}}, 0, 0), mpi.ErrType, "mpi.Send: mpi_test.record.Parts[0].Name, of type string, holds a pointer")
		fails(t, mpi.Bcast(c, []*int{nil}, 0), mpi.ErrType, "*int holds a pointer")
		fails(t, mpi.Send(c, []any{1}, 0, 0), mpi.ErrType, "pointer")
		fails(t, mpi.Send(c, []unsafe.Pointer{nil}, 0, 0), mpi.ErrType, "pointer")
		fails(t, mpi.Send(c, [][]int{one}, 0, 0), mpi.ErrType, "pointer")
		fails(t, mpi.Send(c, []struct{}{{}}, 0, 0), mpi.ErrType, "no data")
		fails(t, errorOf(mpi.AllreduceValue(c, "a", mpi.Sum)), mpi.ErrType, "pointer")
		fails(t, errorOf(mpi.NewWindow[map[int]int](c, 1)), mpi.ErrType, "pointer")
		fails(t, mpi.Send(c, one, 2, 0), mpi.ErrRank, "there is no rank 2")
		fails(t, mpi.Send(c, one, mpi.AnySource, 0), mpi.ErrRank, "there is no rank -1")
		fails(t, mpi.Send(c, one, 0, mpi.AnyTag), mpi.ErrTag, "negative")
		fails(t, mpi.Send(c, one, 0, 1<<31), mpi.ErrTag, "2147483648")
		fails(t, wait(mpi.Irecv(c, one, 7, 0)), mpi.ErrRank, "mpi.Irecv: there is no rank 7")
		fails(t, mpi.Send(nil, one, 0, 0), mpi.ErrComm, "nil")
		fails(t, wait(mpi.Iallgather(nil, one, one)), mpi.ErrComm, "nil")
		fails(t, c.Free(), mpi.ErrComm, "the world")
		freed, err := c.Dup()
		succeeds(t, err, freed.Free())
		fails(t, freed.Barrier(), mpi.ErrComm, "freed")
		return nil
	})
}

func TestAMessageMustSuitItsBuffer(t *testing.T) {
	mpitest.Run(t, 1, func(c *mpi.Comm) error {
		room := []int32{0, 0, -1}
		s, err := mpi.Sendrecv(c, []int32{1, 2, 3}, 0, room[:2], 0, 0)
		fails(t, err, mpi.ErrTruncate, "12 bytes")
		same(t, "what fitted", []any{s.Count, room}, []any{2, []int32{1, 2, -1}})

		succeeds(t, mpi.Send(c, []byte("hello"), 0, 0))
		fails(t, errorOf(mpi.Probe[int32](background, c, 0, 0)), mpi.ErrType, "mpi.Probe: a message of 5 bytes")
		s, err = mpi.Probe[byte](background, c, mpi.AnySource, 0)
		same(t, "the probe", []any{s.Count, err}, []any{5, nil})
		fails(t, errorOf(mpi.Recv(c, room, 0, 0)), mpi.ErrType, "not a whole number")
		_, found, err := mpi.Iprobe[byte](c, 0, 0)
		same(t, "a second probe", []any{found, err}, []any{false, nil})

		s, err = mpi.Sendrecv(c, room, mpi.ProcNull, room, mpi.ProcNull, 0)
		same(t, "a receive from nobody", []any{s, err}, []any{mpi.Status{Source: mpi.ProcNull, Tag: mpi.AnyTag}, nil})
		fails(t, errorOf(mpi.Sendrecv(c, room[:2], 0, room[1:], 0, 0)), mpi.ErrBuffer, "overlap")
		return nil
	})
}

func TestSendrecvReplacesALongMessage(t *testing.T) {
	mpitest.Run(t, 3, func(c *mpi.Comm) error {
		buf, from := slices.Repeat([]int{c.Rank()}, 50_000), (c.Rank()+2)%3
		_, err := mpi.Sendrecv(c, buf, (c.Rank()+1)%3, buf, from, 0)
		same(t, "the ends of its values", []int{slices.Min(buf), slices.Max(buf)}, []int{from, from})
		return err
	})
}

func TestRequestsEndOnce(t *testing.T) {
	mpitest.Run(t, 1, func(c *mpi.Comm) error {
		got := make([]int, 2)
		requests := []mpi.Request{mpi.Irecv(c, got[:1], 0, 1), {}, mpi.Irecv(c, got[1:], 0, 2)}
		_, done, err := requests[0].Test()
		same(t, "an early test", []any{done, err}, []any{false, nil})
		for _, want := range []int{2, 0} {
			sent := mpi.Issend(c, []int{10 + want}, 0, 1+want/2)
			index, s, err := mpi.WaitAny(background, requests...)
			same(t, "the first to complete", []any{index, s, err}, []any{want, mpi.Status{Tag: 1 + want/2, Count: 1}, nil})
			succeeds(t, wait(sent))
		}
		later := mpi.Irecv(c, got, 0, 3) // which takes the place of one that has ended
		index, _, err := mpi.WaitAny(background, requests...)
		same(t, "a wait for none", []any{index, err, got}, []any{-1, nil, []int{10, 12}})
		succeeds(t, mpi.WaitAll(background, requests...), later.Cancel())
		fails(t, mpi.WaitAll(background, later, later), mpi.ErrCanceled, "mpi.Irecv")
		return nil
	})
}

func TestAContextEndsAWaitThatSleeps(t *testing.T) {
	mpitest.Run(t, 1, func(c *mpi.Comm) error {
		got := []int{0}
		r := mpi.Irecv(c, got, 0, 0)
		for _, wait := range []func(context.Context) error{
			func(ctx context.Context) error { return errorOf(r.Wait(ctx)) },
			func(ctx context.Context) error { return mpi.WaitAll(ctx, r) },
			func(ctx context.Context) error { _, _, err := mpi.WaitAny(ctx, r); return err },
		} {
			ctx, cancel := context.WithTimeout(background, 20*time.Millisecond)
			fails(t, wait(ctx), context.DeadlineExceeded, "")
			cancel()
		}
		succeeds(t, mpi.Send(c, []int{4}, 0, 0), wait(r))
		same(t, "the message", got, []int{4})
		return nil
	})
}

func TestARequestKeepsItsBufferUntilItEnds(t *testing.T) {
	mpitest.Run(t, 1, func(c *mpi.Comm) error {
		buf := new([1 << 16]int)
		buf[len(buf)-1] = 9
		watched, r := weak.Make(buf), mpi.Issend(c, buf[:], 0, 0)
		runtime.GC()
		same(t, "kept before the wait", watched.Value() != nil, true)
		got, _, err := mpi.RecvSlice[int](background, c, 0, 0)
		succeeds(t, err, wait(r))
		runtime.GC()
		same(t, "kept after it, and the last element", []any{watched.Value() != nil, got[len(got)-1]}, []any{false, 9})
		return nil
	})
}

func TestViewsSelectTheirElements(t *testing.T) {
	mpitest.Run(t, 1, func(c *mpi.Comm) error {
		cube, matrix := make([]int16, 2*3*4), make([]int16, 3*3)
		for i := range cube {
			cube[i] = int16(i)
		}
		part := mpi.ViewOf(cube, 2, 3, 4).Slice(2, 1, 4).Slice(1, 2, 3).Slice(2, 1, 3)
		sent := part.Isend(c, 0, 0)
		s, err := mpi.ViewOf(matrix, 3, 3).Slice(1, 1, 3).Recv(c, 0, 0)
		succeeds(t, err, wait(sent), part.Slice(0, 1, 1).Send(c, 0, 0))
		same(t, "the matrix", []any{s.Count, matrix}, []any{4, []int16{0, 10, 11, 0, 22, 23, 0, 0, 0}})
		s, err = part.Irecv(c, 0, 0).Wait(background)
		same(t, "the elements of an empty view", s.Count, 0)
		return err
	})
	for name, misuse := range map[string]func(){
		"too many elements":   func() { mpi.ViewOf(make([]int, 6), 2, 4) },
		"negative dimensions": func() { mpi.ViewOf(make([]int, 6), -2, -3) },
		"an overflow":         func() { mpi.ViewOf([]int{}, 1<<32, 1<<32) },
		"beyond the part":     func() { mpi.ViewOf(make([]int, 6), 6).Slice(0, 1, 3).Slice(0, 0, 3) },
	} {
		func() {
			defer func() { same(t, name+" panics", recover() != nil, true) }()
			misuse()
		}()
	}
}

func TestTheSteadyStateAllocatesNothing(t *testing.T) {
	const rounds = 100
	ctx, cancel := context.WithCancel(background)
	defer cancel()
	mpitest.Run(t, 1, func(c *mpi.Comm) error {
		out, in, counts := make([]float64, 20_000), make([]float64, 20_000), []int{4}
		column := mpi.ViewOf(out, 100, 200).Slice(1, 0, 1)
		allocations := testing.AllocsPerRun(rounds, func() {
			_, err := mpi.AllreduceValue(c, 1.5, func(a, b float64) float64 { return a + b })
			succeeds(t, err, mpi.Send(c, out[:1], 0, 0), errorOf(mpi.Recv(c, in, 0, 0)),
				mpi.WaitAll(ctx, mpi.Irecv(c, in, 0, 0), mpi.Isend(c, out, 0, 0), column.Isend(c, 0, 1), mpi.Irecv(c, in[:100], 0, 1)),
				mpi.Allreduce(c, out, in, mpi.Sum), wait(mpi.Iallgatherv(c, out[:4], in[:4], counts)))
		})
		same(t, "the allocations in a round", allocations, 0.0)
		return nil
	})
}
