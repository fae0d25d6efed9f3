package coll

import (
	"fmt"
	"testing"

	"gompi/core/coll/tree"
	"gompi/core/datatype"
	"gompi/core/group"
	"gompi/core/op"
	"gompi/core/p2p"
	"gompi/core/sched"
	"gompi/internal/mem"
	"gompi/internal/settings"
	"gompi/shmem"
	"gompi/shmem/topology"
)

// A layout describes a machine with a rank on each core.
type layout struct {
	nodes, caches, cores int  // nodes; L3 caches in a node; cores on a cache
	cyclic               bool // ranks are dealt out to the nodes in turn
}

func (l layout) ranks() int { return l.nodes * l.caches * l.cores }

func (l layout) place(rank int) topology.Place {
	node, within := rank/(l.caches*l.cores), rank%(l.caches*l.cores)
	if l.cyclic {
		node, within = rank%l.nodes, rank/l.nodes
	}
	return at(node, node*l.caches+within/l.cores)
}

// teams returns every rank's team. They only plan, so one goroutine does for all.
func (l layout) teams(t *testing.T) []*Team {
	t.Helper()
	cards := make([]shmem.Card, l.ranks())
	for rank := range cards {
		cards[rank] = shmem.NewCard(rank, l.place(rank), topology.Set{rank})
	}
	segment, err := shmem.Create(shmem.NewJob(), cards, shmem.GeometryFor(len(cards)))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = segment.Close() })
	teams, s := make([]*Team, len(cards)), settings.Defaults()
	for rank := range teams {
		teams[rank] = NewPool(p2p.NewEndpoint(segment, nil, rank, s)).NewTeam(p2p.Channel{Rank: rank, Peers: group.Range(0, len(cards), 1)})
	}
	return teams
}

// A cost is what the schedules of one collective add up to.
type cost struct {
	rounds  int // the longest chain of messages, each sent after the one before has arrived
	crossed int // bytes sent from one node to another
}

// measure plays the schedules against each other, and fails if any message lacks its other end.
func (l layout) measure(t *testing.T, plans [][]sched.Step) (c cost) {
	t.Helper()
	type message struct{ size, round int }
	type progress struct{ next, awaited, round int }
	wires, ranks := map[[2]int][]message{}, make([]progress, len(plans))
	receive := func(rank int) bool {
		for r := &ranks[rank]; r.awaited < r.next; r.awaited++ {
			step := plans[rank][r.awaited]
			if step.Kind != sched.Recv && step.Kind != sched.RecvFold {
				continue
			}
			wire := [2]int{step.Peer, rank}
			if len(wires[wire]) == 0 {
				return false
			}
			m := wires[wire][0]
			if wires[wire] = wires[wire][1:]; m.size != step.Buffer.Size() {
				t.Fatalf("rank %d expects %d bytes from rank %d, which sends %d", rank, step.Buffer.Size(), step.Peer, m.size)
			}
			r.round = max(r.round, m.round)
			c.rounds = max(c.rounds, m.round)
		}
		return true
	}
	for moved := true; moved; {
		moved = false
		for rank, steps := range plans {
			for r := &ranks[rank]; r.next < len(steps) && (r.next == 0 || !steps[r.next-1].Awaited || receive(rank)); r.next++ {
				if moved = true; steps[r.next].Kind != sched.Send {
					continue
				}
				to, size := steps[r.next].Peer, steps[r.next].Buffer.Size()
				wires[[2]int{rank, to}] = append(wires[[2]int{rank, to}], message{size, r.round + 1})
				if l.place(rank).Node != l.place(to).Node {
					c.crossed += size
				}
			}
		}
	}
	for rank := range plans {
		if ranks[rank].next < len(plans[rank]) || !receive(rank) {
			t.Fatalf("rank %d never finishes", rank)
		}
	}
	for wire, left := range wires {
		if len(left) > 0 {
			t.Fatalf("rank %d never receives a message of rank %d", wire[1], wire[0])
		}
	}
	return c
}

// TestCostsOnDescribedMachines holds the schedules to the table in docs/collectives.md.
func TestCostsOnDescribedMachines(t *testing.T) {
	const tiny, block, long = 8, 4 << 10, 256 << 10
	const send, recv mem.Addr = 1 << 40, 1 << 41 // never touched
	doubles := func(addr mem.Addr, size int) datatype.Buffer {
		return datatype.Buffer{Addr: addr, Count: size / 8, Type: datatype.Double}
	}
	blocks := func(addr mem.Addr, size int) *Blocks { return Equal(doubles(addr, size)) }
	type planner func(t *Team) (*sched.Schedule, error)

	for _, l := range []layout{{8, 4, 8, false}, {8, 4, 8, true}, {2, 8, 8, false}, {4, 3, 6, false}, {3, 2, 3, true}} {
		// Every level of these machines has few parts, so it takes 1 round, or 2 if it slices.
		const levels = 3
		teams, n, k, root := l.teams(t), l.ranks(), l.nodes, l.ranks()*2/3+1
		log, strangers := tree.Height(n), n-n/k
		ringCrossings := k
		if l.cyclic {
			ringCrossings = n
		}
		for name, c := range map[string]struct {
			plan  planner
			bound cost
		}{
			"barrier": {func(t *Team) (*sched.Schedule, error) { return t.PlanBarrier() },
				cost{2*levels - 1, 0}},
			"bcast": {func(t *Team) (*sched.Schedule, error) { return t.PlanBcast(doubles(recv, long), root) },
				cost{levels, (k - 1) * long}},
			"short reduce": {func(t *Team) (*sched.Schedule, error) { return t.PlanReduce(send, doubles(recv, tiny), op.Sum, root) },
				cost{levels, (k - 1) * tiny}},
			"long reduce": {func(t *Team) (*sched.Schedule, error) { return t.PlanReduce(send, doubles(recv, long), op.Sum, root) },
				cost{2 * levels, (k - 1) * long * (k + 1) / k}},
			"short allreduce": {func(t *Team) (*sched.Schedule, error) { return t.PlanAllreduce(send, doubles(recv, tiny), op.Sum) },
				cost{2*levels - 1, k * (k - 1) * tiny}},
			"long allreduce": {func(t *Team) (*sched.Schedule, error) { return t.PlanAllreduce(send, doubles(recv, long), op.Sum) },
				cost{3*levels - 1, 2 * (k - 1) * long}},
			"reduce-scatter": {func(t *Team) (*sched.Schedule, error) { return t.PlanReduceScatter(send, blocks(recv, 512), op.Sum) },
				cost{2*levels + 1, (k-1)*n*512*(k+1)/k + strangers*512}},
			"scan": {func(t *Team) (*sched.Schedule, error) { return t.PlanScan(send, doubles(recv, tiny), op.Sum) },
				cost{log, n * log * tiny}},
			"tiny gather": {func(t *Team) (*sched.Schedule, error) {
				return t.PlanGather(doubles(send, tiny), blocks(recv, tiny), root)
			},
				cost{log, n * log / 2 * tiny}},
			"gather": {func(t *Team) (*sched.Schedule, error) {
				return t.PlanGather(doubles(send, block), blocks(recv, block), root)
			},
				cost{1, strangers * block}},
			"tiny scatter": {func(t *Team) (*sched.Schedule, error) {
				return t.PlanScatter(blocks(send, tiny), doubles(recv, tiny), root)
			},
				cost{log, n * log / 2 * tiny}},
			"scatter": {func(t *Team) (*sched.Schedule, error) {
				return t.PlanScatter(blocks(send, block), doubles(recv, block), root)
			},
				cost{1, strangers * block}},
			"short allgather": {func(t *Team) (*sched.Schedule, error) {
				return t.PlanAllgather(doubles(send, tiny), blocks(recv, tiny))
			},
				cost{log + levels, (n*log/2 + (k-1)*n) * tiny}},
			"long allgather": {func(t *Team) (*sched.Schedule, error) {
				return t.PlanAllgather(doubles(send, block), blocks(recv, block))
			},
				cost{n - 1, ringCrossings * (n - 1) * block}},
			"tiny alltoall": {func(t *Team) (*sched.Schedule, error) { return t.PlanAlltoall(blocks(send, tiny), blocks(recv, tiny)) },
				cost{log, n * n * log / 2 * tiny}},
			"alltoall": {func(t *Team) (*sched.Schedule, error) {
				return t.PlanAlltoall(blocks(send, block), blocks(recv, block))
			},
				cost{2 * ((n + window - 1) / window), n * strangers * block}},
		} {
			t.Run(fmt.Sprintf("%v/%s", l, name), func(t *testing.T) {
				plans := make([][]sched.Step, n)
				for rank, team := range teams {
					s, err := c.plan(team)
					if err != nil {
						t.Fatal(err)
					}
					plans[rank] = s.Steps()
					defer s.Release()
				}
				if got := l.measure(t, plans); got.rounds > c.bound.rounds || got.crossed > c.bound.crossed || got.rounds == 0 {
					t.Errorf("costs %+v; the stated cost is %+v", got, c.bound)
				}
			})
		}
	}
}
