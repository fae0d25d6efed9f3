package rma

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"gompi/core/coll"
	"gompi/core/comm"
	"gompi/core/datatype"
	"gompi/core/op"
	"gompi/core/p2p"
	"gompi/core/p2p/p2ptest"
	"gompi/internal/mem"
	"gompi/internal/mem/memtest"
	"gompi/shmem"
)

func runRanks(t *testing.T, job p2ptest.Job, body func(s *Service, world *comm.Comm)) {
	t.Helper()
	job.Run(t, func(messages *p2p.Endpoint, _ *p2p.Channel) {
		body(NewService(messages), comm.NewRegistry(messages, coll.NewPool(messages)).World)
	})
}

func check(err error) {
	if err != nil {
		panic(err) // a rank that merely returned would leave its peers waiting
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

// jobs reach every route, both ways of completion, and rings and queues that are always full.
var jobs = map[string]p2ptest.Job{
	"alone":     {Ranks: 1},
	"one host":  {Ranks: 3},
	"no kernel": {Ranks: 3, Settings: map[string]string{"GOMPI_KERNEL_COPY": "never"}},
	"counted":   {Ranks: 4, Settings: map[string]string{"GOMPI_HOSTS": "2", "GOMPI_RMA_COMPLETION": "count"}},
	"flushed":   {Ranks: 3, Settings: map[string]string{"GOMPI_HOSTS": "3", "GOMPI_RMA_COMPLETION": "flush"}},
	"cramped": {Ranks: 3, Geometry: crampedRings(), Settings: map[string]string{
		"GOMPI_HOSTS": "2", "GOMPI_EAGER_LIMIT": "0",
	}},
}

func crampedRings() shmem.Geometry {
	g := shmem.GeometryFor(3)
	g.Cells = 8
	return g
}

// openWindow returns a window of int64s with units of bytes, and each rank's first displacement.
func openWindow(t *testing.T, s *Service, world *comm.Comm, flavor Flavor, words int) (*Window, []int64, []int) {
	var w *Window
	base, start := memtest.Alloc(t, 8*words), 0
	switch flavor {
	case Created:
		w = must(s.Create(world, base, 8*words, 1, nil))
	case Dynamic: // in halves, so that some operations span two regions
		w, start = must(s.CreateDynamic(world, nil)), int(base)
		check(w.Attach(base, words/2*8))
		check(w.Attach(base.Add(words/2*8), (words-words/2)*8))
	default:
		w = must(s.Allocate(world, 8*words, 1, nil))
		base, _, _ = w.Memory()
	}
	starts := make([]int, world.Size())
	check(coll.AllgatherValues(world.Team, []int{start}, starts))
	return w, mem.Slice[int64](base, words), starts
}

func onEachWindow(t *testing.T, words int, body func(t *testing.T, w *Window, mine []int64, starts []int)) {
	for name, job := range jobs {
		for _, flavor := range []Flavor{Created, Allocated, Dynamic} {
			t.Run(fmt.Sprint(name, "/", flavor), func(t *testing.T) {
				runRanks(t, job, func(s *Service, world *comm.Comm) {
					w, mine, starts := openWindow(t, s, world, flavor, words)
					body(t, w, mine, starts)
					check(w.Free())
				})
			})
		}
	}
}

// A layout is a datatype of int64s, and the index of each.
type layout struct {
	indices []int
	*datatype.Type
}

func randomLayout(r *rand.Rand, n, span int) layout {
	indices := r.Perm(span)[:n]
	if step := 1 + r.IntN(span/n); r.IntN(3) > 0 {
		first := r.IntN(span - (n-1)*step)
		for i := range indices {
			indices[i] = first + i*step
		}
	}
	return layout{indices, must(datatype.IndexedBlock(1, indices, datatype.Int64))}
}

// A window of the random program has an area for each origin to put to, and one for all to add to.
const area = 5000

// randomEpoch issues this rank's operations of an epoch that all ranks draw alike, and plays those
// of all ranks on the model. It returns a check to run once they are complete.
func randomEpoch(t *testing.T, r *rand.Rand, w *Window, starts []int, model [][]int64) (verify func()) {
	verify = func() {}
	for origin := range model {
		n, rank, action := 1+r.IntN(1+r.IntN(area)), r.IntN(len(model)), r.IntN(5)
		from, to, first := randomLayout(r, n, area), randomLayout(r, n, area), origin*area
		if action == 0 {
			first = len(model) * area
		}
		values, old := make([]int64, area), make([]int64, area)
		for i, index := range from.indices {
			cell := &model[rank][first+to.indices[i]]
			values[index], old[index] = r.Int64N(1000), *cell
			*cell = [...]int64{*cell + values[index], values[index], *cell, *cell ^ values[index], *cell}[action]
		}
		if origin != w.self.rank {
			continue
		}
		out := datatype.Buffer{Addr: memtest.Clone(t, values), Count: 1, Type: from.Type}
		back := datatype.Buffer{Addr: memtest.Alloc(t, 8*area), Count: 1, Type: from.Type}
		target := Target{rank, starts[rank] + 8*first, 1, to.Type}
		switch action {
		case 0:
			check(w.Accumulate(out, target, op.Sum))
		case 1:
			check(w.Put(out, target))
		case 2:
			check(w.Get(back, target))
		case 3:
			check(w.GetAccumulate(out, back, target, op.Bxor))
		case 4:
			check(must(w.RgetAccumulate(out, back, target, op.NoOp)).Finish())
		}
		verify = func() {
			if action >= 2 && !slices.Equal(mem.Slice[int64](back.Addr, area), old) {
				t.Errorf("rank %d: action %d fetched wrong values from rank %d", origin, action, rank)
			}
		}
	}
	return verify
}

func TestRandomProgramMatchesModel(t *testing.T) {
	const words = 5 * area
	onEachWindow(t, words, func(t *testing.T, w *Window, mine []int64, starts []int) {
		r := rand.New(rand.NewPCG(1, uint64(w.Size())))
		model := make([][]int64, w.Size())
		for rank := range model {
			model[rank] = make([]int64, words)
		}
		for epoch := range 16 {
			begin, end := w.epochs(epoch % 4)
			check(begin())
			verify := randomEpoch(t, r, w, starts, model)
			check(end())
			verify()
			if !slices.Equal(mine, model[w.self.rank]) {
				t.Errorf("rank %d: the window is wrong after epoch %d", w.self.rank, epoch)
			}
			check(w.team.Barrier())
		}
	})
}

// epochs returns the two ends of one of four kinds of epoch, after which all operations are complete.
func (w *Window) epochs(kind int) (begin, end func() error) {
	lockAll := func() error { return w.LockAll(0) }
	switch kind {
	case 0:
		return func() error { return w.Fence(0) }, func() error { return w.Fence(NoSucceed) }
	case 1:
		return lockAll, func() error { check(w.UnlockAll()); return w.team.Barrier() }
	case 2:
		return lockAll, func() error { check(w.AllFlushAll()); return w.UnlockAll() }
	}
	return func() error { check(w.Post(w.Group(), 0)); return w.Start(w.Group(), 0) },
		func() error { check(w.Complete()); return w.Wait() }
}

func TestExclusiveLocksLoseNoUpdate(t *testing.T) {
	const increments = 30
	onEachWindow(t, 2, func(t *testing.T, w *Window, mine []int64, starts []int) {
		value := datatype.Buffer{Addr: memtest.Alloc(t, 8), Count: 1, Type: datatype.Int64}
		counter := Target{0, starts[0], 1, datatype.Int64}
		for range increments {
			check(w.Lock(Exclusive, 0, 0))
			check(w.Get(value, counter))
			check(w.FlushLocal(0))
			*mem.At[int64](value.Addr)++
			check(w.Put(value, counter))
			check(w.Unlock(0))
			check(w.LockAll(0))
			check(w.UnlockAll())
		}
		check(w.team.Barrier())
		if want := int64(increments * w.Size()); w.self.rank == 0 && mine[0] != want {
			t.Errorf("the counter is %d, want %d", mine[0], want)
		}
	})
}

func TestPacketsInFlightAreBounded(t *testing.T) {
	const words = 4 * maxInFlight * packetSize / 8
	runRanks(t, jobs["cramped"], func(s *Service, world *comm.Comm) {
		w, _, _ := openWindow(t, s, world, Allocated, words)
		check(w.Fence(0))
		if data := datatype.Bytes(memtest.Alloc(t, 8*words), 8*words); world.Rank == 0 {
			check(w.Put(data, Target{2, 0, 8 * words, datatype.Byte}))
			check(w.Get(data, Target{2, 0, 8 * words, datatype.Byte}))
		}
		check(w.Fence(NoSucceed))
		check(w.Free())
		packets := 0
		for p := s.freePackets; p != nil; p = p.next {
			packets++
		}
		if packets > maxInFlight+2 {
			t.Errorf("rank %d came to hold %d packets", world.Rank, packets)
		}
	})
}

// A dense pattern comes to be counted, which takes no message to each target, and a sparse one not.
func TestCompletionFollowsThePattern(t *testing.T) {
	const ranks = 8
	job := p2ptest.Job{Ranks: ranks, Settings: map[string]string{"GOMPI_HOSTS": "8"}}
	runRanks(t, job, func(s *Service, world *comm.Comm) {
		w, _, _ := openWindow(t, s, world, Allocated, ranks)
		value := datatype.Bytes(memtest.Alloc(t, 8), 8)
		check(w.LockAll(NoCheck))
		for _, c := range []struct{ targets, questions int }{{7, 7}, {7, 7}, {7, 0}, {1, 0}, {1, 0}, {1, 1}} {
			asked := w.questionsAsked()
			for i := range c.targets {
				check(w.Put(value, Target{(world.Rank + 1 + i) % ranks, 8 * world.Rank, 8, datatype.Byte}))
			}
			check(w.AllFlushAll())
			if asked = w.questionsAsked() - asked; asked != c.questions {
				t.Errorf("writes to %d targets took %d questions, want %d", c.targets, asked, c.questions)
			}
		}
		check(w.UnlockAll())
		check(w.Free())
	})
	if countingPays(1_000_000, 6) || !countingPays(1_000_000, 10_000) {
		t.Error("at a million ranks, a stencil should flush and a dense pattern count")
	}
}

func (w *Window) questionsAsked() (n int) {
	for _, m := range w.members {
		n += m.asked
	}
	return n
}

func TestSteadyOperationsDoNotAllocate(t *testing.T) {
	runRanks(t, jobs["alone"], func(s *Service, world *comm.Comm) {
		w, _, _ := openWindow(t, s, world, Allocated, 1)
		word, target := memtest.Alloc(t, 16), Target{0, 0, 1, datatype.Int64}
		value := datatype.Buffer{Addr: word, Count: 1, Type: datatype.Int64}
		allocations := testing.AllocsPerRun(10, func() {
			check(w.Lock(Shared, 0, 0))
			check(w.Put(value, target))
			check(w.Accumulate(value, target, op.Max))
			check(w.FetchAndOp(word, word.Add(8), target, op.Sum))
			check(must(w.Rget(value, target)).Finish())
			check(w.Unlock(0))
			check(w.Fence(0))
		})
		if allocations != 0 {
			t.Errorf("%v allocations a round", allocations)
		}
	})
}

func TestPacketLayout(t *testing.T) {
	if mem.SizeOf[header]() != headerSize || mem.SizeOf[run]() != runSize || len(datatype.Named()) > 256 {
		t.Error("the header or the runs are not as packet.go assumes")
	}
}
