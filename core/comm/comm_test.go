package comm

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"gompi/core/coll"
	"gompi/core/errs"
	"gompi/core/group"
	"gompi/core/info"
	"gompi/core/p2p"
	"gompi/core/p2p/p2ptest"
	"gompi/shmem/topology"
)

func run(t *testing.T, job p2ptest.Job, body func(world *Comm)) {
	t.Helper()
	job.Run(t, func(e *p2p.Endpoint, _ *p2p.Channel) { body(NewRegistry(e, coll.NewPool(e)).World) })
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func procs(g *group.Group) (list []int) {
	for _, p := range g.All() {
		list = append(list, int(p))
	}
	return list
}

// expect checks that c has the wanted peers, and that they all have its context.
func expect(t *testing.T, what string, c *Comm, want []int) {
	t.Helper()
	if c == nil || want == nil {
		if c != nil || want != nil {
			t.Errorf("%s: got %v, want the peers %v", what, c, want)
		}
		return
	}
	type witness struct{ proc, context uint64 }
	heard := make([]witness, c.Peers.Size())
	err := coll.AllgatherValues(c.Team, []witness{{uint64(c.Registry.self()), uint64(c.Context)}}, heard)
	agree := slices.EqualFunc(heard, want, func(w witness, p int) bool { return w == witness{uint64(p), uint64(c.Context)} })
	if err != nil || !agree || !slices.Equal(procs(c.Peers), want) {
		t.Errorf("%s: the peers are %v and say %v (%v), want %v", what, procs(c.Peers), heard, err, want)
	}
}

// descend makes a random part of c in a random way, checks it, and does the same below it.
func descend(t *testing.T, c *Comm, seed uint64, depth int) {
	r := rand.New(rand.NewPCG(seed, uint64(depth)))
	keys, parts := r.Perm(c.Size()), 1+r.IntN(2)
	ranks := make([]int, c.Size())
	for rank, key := range keys {
		ranks[key] = rank
	}
	color := keys[c.Rank] % parts
	ranks = slices.DeleteFunc(ranks, func(rank int) bool { return keys[rank]%parts != color })
	members := must(c.Group.Include(ranks))

	var part *Comm
	way := r.IntN(4)
	switch way {
	case 0:
		part = must(c.Split(color, keys[c.Rank]))
	case 1:
		part = must(c.Create(members))
	case 2:
		part = must(c.CreateGroup(members, 1))
	case 3:
		part = must(c.Registry.FromGroup(members, "same"))
	}
	expect(t, fmt.Sprintf("seed %d, way %d", seed, way), part, procs(members))
	if depth > 0 {
		descend(t, must(part.Dup()), seed, depth-1)
	}
}

func TestRandomFamilies(t *testing.T) {
	for _, ranks := range []int{1, 2, 7} {
		for _, hosts := range []string{"1", "2"} {
			run(t, p2ptest.Job{Ranks: ranks, Settings: map[string]string{"GOMPI_HOSTS": hosts}}, func(world *Comm) {
				for seed := range uint64(20) {
					descend(t, world, seed, 3)
				}
			})
		}
	}
}

func TestCosts(t *testing.T) {
	// With each rank on its own host, collectives are made of messages, which are counted.
	run(t, p2ptest.Job{Ranks: 4, Settings: map[string]string{"GOMPI_HOSTS": "4"}}, func(world *Comm) {
		cost := func(f func()) int {
			before := world.Registry.P2P.Counters.MessagesSent
			f()
			return world.Registry.P2P.Counters.MessagesSent - before
		}
		allgather := cost(func() { must(0, coll.AllgatherValues(world.Team, []choice{{}}, make([]choice, 4))) })
		free := cost(func() { must(must(world.Dup()).Create(world.Group)).Free() })
		split := cost(func() { must(world.Split(0, 0)) })
		byType := cost(func() { must(world.SplitByType(SplitUnguided, 0, nil)) })
		if allgather == 0 || free != 0 || split != allgather || byType != allgather {
			t.Errorf("messages: allgather %d, dup, create and free %d, split %d, by type %d", allgather, free, split, byType)
		}
	})
}

func TestCollisionIsReported(t *testing.T) {
	run(t, p2ptest.Job{Ranks: 1}, func(world *Comm) {
		first := must(world.Dup())
		world.children--
		if _, err := world.Dup(); errs.ClassOf(err) != errs.Intern || !first.Live() {
			t.Errorf("a second communicator with one context: %v", err)
		}
	})
}

func TestCyclesLeaveNothingBehind(t *testing.T) {
	heap := func() int {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	run(t, p2ptest.Job{Ranks: 1}, func(world *Comm) {
		before := heap()
		for tag := range 20000 {
			must(world.Split(tag, 0)).Free()
			must(world.CreateGroup(world.Group, tag)).Free()
		}
		if grown, live := heap()-before, slices.Collect(world.Registry.Live()); grown > 100<<10 || len(live) != 2 {
			t.Errorf("the heap grew by %d bytes, and %d communicators live", grown, len(live))
		}
	})
}

func TestSplitByHardware(t *testing.T) {
	// Two hosts of two nodes. Ranks 0 and 1 share a core, and rank 7 is not bound.
	place := func(rank int) topology.Place {
		if rank == 7 {
			return topology.Place{Node: topology.Several, Memory: topology.Several, L3: topology.Several, Core: topology.Several}
		}
		node := int32(rank % 4 / 2)
		return topology.Place{Node: node, Memory: topology.Several, L3: node, Core: int32(max(rank%4, 1))}
	}
	run(t, p2ptest.Job{Ranks: 8, Place: place, Settings: map[string]string{"GOMPI_HOSTS": "2"}}, func(world *Comm) {
		mine := func(parts ...[]int) []int {
			for _, part := range parts {
				if slices.Contains(part, world.Rank) {
					return part
				}
			}
			return nil
		}
		guided := func(name string) *Comm { return must(world.SplitByType(SplitGuided, 0, info.Of(resourceHint, name))) }
		hosts, nodes := mine([]int{0, 1, 2, 3}, []int{4, 5, 6, 7}), mine([]int{0, 1}, []int{2, 3}, []int{4, 5}, []int{6})
		expect(t, "shared", must(world.SplitByType(SplitShared, 0, nil)), hosts)
		expect(t, "package", guided("socket"), hosts)
		expect(t, "node", guided("hwloc://NUMANode"), nodes)
		expect(t, "L3", guided("l3cache"), nodes)
		expect(t, "core", guided("Core"), mine([]int{0, 1}, []int{2}, []int{3}, []int{4, 5}, []int{6}))
		expect(t, "unknown", guided("gpu"), nil)

		hints := new(info.Info)
		host := must(world.SplitByType(SplitUnguided, 0, hints))
		expect(t, "unguided", host, hosts)
		expect(t, "unguided again", must(host.SplitByType(SplitUnguided, 0, hints)), nodes)
		chosen, _ := hints.Get(resourceHint)
		confined, _ := world.Registry.Resources().Bool("hwloc://NUMANode")
		if confined != (world.Rank != 7) || confined != (chosen == "hwloc://NUMANode") {
			t.Errorf("rank %d: confined to a node: %v; last split by %q", world.Rank, confined, chosen)
		}
	})
}

func TestLeadersErrorReachesItsGroup(t *testing.T) {
	run(t, p2ptest.Job{Ranks: 3}, func(world *Comm) {
		_, err := world.Connect(1, func(Introduction) (Introduction, error) {
			return Introduction{}, errs.New(errs.Port, "nobody there")
		})
		if e, _ := errors.AsType[*errs.Error](err); e == nil || *e != (errs.Error{Class: errs.Port, Message: "nobody there"}) {
			t.Errorf("rank %d: %v", world.Rank, err)
		}
		_, err = world.Connect(0, func(mine Introduction) (Introduction, error) { return world.Introduce(mine, world.Bridge(), 2, 0) })
		if errs.ClassOf(err) != errs.Comm {
			t.Errorf("rank %d: groups that overlap: %v", world.Rank, err)
		}
	})
}

func TestMemoryKinds(t *testing.T) {
	for requested, want := range map[string]string{
		"":                          "mpi,system",
		"system,cuda:device":        "system,mpi",
		"mpi:alloc_mem, mpi:absent": "mpi:alloc_mem,mpi,system",
	} {
		if got := MemoryKinds(requested); got != want {
			t.Errorf("MemoryKinds(%q) = %q, want %q", requested, got, want)
		}
	}
}
