package coll

import (
	"fmt"
	"slices"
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

// A layout describes machines with a rank on each core.
type layout struct {
	hosts, sockets, nodes, caches, cores int  // each counted within the one before
	cyclic                               bool // ranks are dealt out to the NUMA nodes of a host in turn
}

func (l layout) String() string {
	return fmt.Sprintf("%dx%dx%dx%dx%d,cyclic=%v", l.hosts, l.sockets, l.nodes, l.caches, l.cores, l.cyclic)
}

func (l layout) ranks() int { return l.hosts * l.sockets * l.nodes * l.caches * l.cores }

func (l layout) place(rank int) topology.Place {
	nodes, inNode := l.sockets*l.nodes, l.caches*l.cores
	rank %= nodes * inNode
	node, within := rank/inNode, rank%inNode
	if l.cyclic {
		node, within = rank%nodes, rank/nodes
	}
	place := at(node, node*l.caches+within/l.cores)
	place.Socket = int32(node / l.nodes)
	return place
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
	s.Hosts = l.hosts
	for rank := range teams {
		teams[rank] = NewPool(p2p.NewEndpoint(segment, nil, rank, s)).NewTeam(p2p.Channel{Rank: rank, Peers: group.Range(0, len(cards), 1)})
	}
	return teams
}

// A transfer is a step of a schedule that sends or receives.
type transfer struct {
	send, awaited bool
	peer, size    int
}

type planFunc func(t *Team) (*sched.Schedule, error)

func transfersOf(t *testing.T, team *Team, plan planFunc) (transfers []transfer) {
	t.Helper()
	s, err := plan(team)
	if err != nil {
		t.Fatal(err)
	}
	for _, step := range s.Steps() {
		if step.Kind == sched.Send || step.Kind == sched.Recv || step.Kind == sched.RecvFold {
			transfers = append(transfers, transfer{step.Kind == sched.Send, false, step.Peer, step.Buffer.Size()})
		}
		if step.Awaited && len(transfers) > 0 {
			transfers[len(transfers)-1].awaited = true
		}
	}
	s.Release()
	return transfers
}

// A cost is what the schedules of one collective add up to.
type cost struct {
	rounds   int // the longest chain of messages, each sent after the one before has arrived
	messages int // the most that one rank sends, or receives
	bytes    int // the most that one rank sends, or receives
	crossed  int // the bytes sent from one NUMA node to another
}

// measure plays the schedules against each other, and fails if any message lacks its other end.
func (l layout) measure(t *testing.T, teams []*Team, plan planFunc) (c cost) {
	t.Helper()
	type message struct{ size, round int }
	type rank struct {
		plan                 []transfer
		next, awaited, round int
		messages, bytes      [2]int // received, sent
	}
	wires, ranks := map[[2]int][]message{}, make([]rank, len(teams))
	for me, team := range teams {
		team.pool.schedules = teams[max(me-1, 0)].pool.schedules // one list of steps does for all
		ranks[me].plan = transfersOf(t, team, plan)
	}
	receive := func(me int) bool {
		for r := &ranks[me]; r.awaited < r.next; r.awaited++ {
			if step := r.plan[r.awaited]; !step.send {
				wire := [2]int{step.peer, me}
				if len(wires[wire]) == 0 {
					return false
				}
				m := wires[wire][0]
				if wires[wire] = wires[wire][1:]; m.size != step.size {
					t.Fatalf("rank %d expects %d bytes from rank %d, which sends %d", me, step.size, step.peer, m.size)
				}
				r.round, c.rounds = max(r.round, m.round), max(c.rounds, m.round)
			}
		}
		return true
	}
	for moved := true; moved; {
		moved = false
		for me := range ranks {
			for r := &ranks[me]; r.next < len(r.plan) && (r.next == 0 || !r.plan[r.next-1].awaited || receive(me)); r.next++ {
				step, way := r.plan[r.next], 0
				if moved = true; step.send {
					way = 1
					wires[[2]int{me, step.peer}] = append(wires[[2]int{me, step.peer}], message{step.size, r.round + 1})
					if l.place(me).Node != l.place(step.peer).Node {
						c.crossed += step.size
					}
				}
				r.messages[way], r.bytes[way] = r.messages[way]+1, r.bytes[way]+step.size
				c.messages, c.bytes = max(c.messages, r.messages[way]), max(c.bytes, r.bytes[way])
			}
		}
	}
	for me := range ranks {
		if ranks[me].next < len(ranks[me].plan) || !receive(me) {
			t.Fatalf("rank %d never finishes", me)
		}
	}
	for wire, left := range wires {
		if len(left) > 0 {
			t.Fatalf("rank %d never receives a message of rank %d", wire[1], wire[0])
		}
	}
	return c
}

// planners returns the collectives on vectors, or blocks, of size bytes. Their buffers are never touched.
func planners(size, root int) map[string]planFunc {
	const send, recv mem.Addr = 1 << 40, 1 << 41
	in, out := datatype.Buffer{Addr: send, Count: size / 8, Type: datatype.Double}, datatype.Buffer{Addr: recv, Count: size / 8, Type: datatype.Double}
	return map[string]planFunc{
		"bcast":          func(t *Team) (*sched.Schedule, error) { return t.PlanBcast(out, root) },
		"reduce":         func(t *Team) (*sched.Schedule, error) { return t.PlanReduce(send, out, op.Sum, root) },
		"scan":           func(t *Team) (*sched.Schedule, error) { return t.PlanScan(send, out, op.Sum) },
		"reduce-scatter": func(t *Team) (*sched.Schedule, error) { return t.PlanReduceScatter(send, Equal(out), op.Sum) },
		"gather":         func(t *Team) (*sched.Schedule, error) { return t.PlanGather(in, Equal(out), root) },
		"scatter":        func(t *Team) (*sched.Schedule, error) { return t.PlanScatter(Equal(in), out, root) },
		"allgather":      func(t *Team) (*sched.Schedule, error) { return t.PlanAllgather(in, Equal(out)) },
		"alltoall":       func(t *Team) (*sched.Schedule, error) { return t.PlanAlltoall(Equal(in), Equal(out)) },
		"allreduce": func(t *Team) (*sched.Schedule, error) {
			var v sched.Vector
			if err := t.bind(&v, send, out, op.Sum); err != nil {
				return nil, err
			}
			return t.planAllreduce(&v)
		},
	}
}

// Between hosts, a collective takes a logarithmic number of rounds and of messages. Only long blocks that each have
// one source and one destination may instead travel directly, which moves no more than the data itself.
func TestCostsBetweenHosts(t *testing.T) {
	for _, l := range []layout{{1024, 1, 1, 1, 1, false}, {100, 1, 1, 1, 1, false}, {48, 2, 1, 1, 2, false}} {
		teams, n := l.teams(t), l.ranks()
		log, root := tree.Height(n), n*2/3+1
		for _, size := range []int{8, 2 << 10, 32 << 10, 1 << 20} {
			for name, plan := range planners(size, root) {
				blocks := !slices.Contains([]string{"bcast", "reduce", "allreduce", "scan"}, name)
				direct := blocks && name != "allgather" && size > 32<<10 || name == "alltoall" && size > 2<<10
				if blocks && size*n > 32<<20 || n > 200 && name == "alltoall" && size != 8 {
					continue // the smaller layouts cover these, in a fraction of the memory
				}
				t.Run(fmt.Sprint(l, "/", name, "/", size), func(t *testing.T) {
					c, data := l.measure(t, teams, plan), size
					if t.Logf("%+v", c); blocks {
						data *= n
					}
					// Data that is long enough for the links to matter is sliced, except in a scan. A leader then handles it
					// about twice at each level, in passes of long messages.
					sliced, limit := data >= 1<<20 && name != "scan" && name != "alltoall", 3*log
					if l.hosts < n {
						limit += c.bytes / teams[0].maxSlice()
					}
					switch {
					case direct && c.bytes <= data:
					case c.rounds == 0 || c.rounds > limit || c.messages > limit || sliced && c.bytes > (3+2*max(len(teams[0].levels), 1))*data:
						t.Errorf("%d ranks take %+v", n, c)
					}
				})
			}
		}
		counts := Wide(slices.Repeat([]int{1000}, n))
		blocks := &Blocks{Addr: 1 << 40, Type: datatype.Double, Counts: counts, Displs: counts}
		for name, plan := range map[string]planFunc{
			"gatherv": func(t *Team) (*sched.Schedule, error) {
				return t.PlanGatherv(datatype.Buffer{Addr: InPlace}, blocks, root)
			},
			"scatterv": func(t *Team) (*sched.Schedule, error) {
				return t.PlanScatterv(blocks, datatype.Buffer{Addr: InPlace}, root)
			},
		} {
			if messages := len(transfersOf(t, teams[root], plan)); messages > 2*log {
				t.Errorf("the root of a %s among %d ranks has %d messages", name, n, messages)
			}
		}
	}
}

// Within a host, the schedules of nonblocking calls follow the hierarchy.
func TestCostsOfSchedulesWithinAHost(t *testing.T) {
	const tiny, block, long = 8, 4 << 10, 256 << 10
	for _, l := range []layout{{1, 1, 8, 4, 8, false}, {1, 1, 8, 4, 8, true}, {1, 2, 1, 8, 8, false}, {1, 1, 4, 3, 6, false}, {1, 3, 1, 2, 3, true}} {
		const levels = 3 // each of which has few parts, and so takes 1 round, or 2 if it slices
		teams, n, k := l.teams(t), l.ranks(), l.sockets*l.nodes
		log, strangers := tree.Height(n), n-n/k
		for _, c := range []struct {
			name                  string
			size, rounds, crossed int
		}{
			{"bcast", long, levels, (k - 1) * long},
			{"reduce", tiny, levels, (k - 1) * tiny},
			{"reduce", long, 2 * levels, (k - 1) * long * (k + 1) / k},
			{"allreduce", tiny, 2*levels - 1, k * (k - 1) * tiny},
			{"allreduce", long, 3*levels - 1, 2 * (k - 1) * long},
			{"reduce-scatter", 512, 2*levels + 1, (k-1)*n*512*(k+1)/k + strangers*512},
			{"scan", tiny, log, n * log * tiny},
			{"gather", tiny, log, n * log / 2 * tiny},
			{"gather", block, 1, strangers * block},
			{"scatter", tiny, log, n * log / 2 * tiny},
			{"scatter", block, 1, strangers * block},
			{"allgather", tiny, log + levels, (n*log/2 + (k-1)*n) * tiny},
			{"allgather", block, tree.Height(k) + levels, (k - 1) * n * block},
			{"alltoall", tiny, log, n * n * log / 2 * tiny},
			{"alltoall", block, 2 * ((n + window - 1) / window), n * strangers * block},
		} {
			if got := l.measure(t, teams, planners(c.size, n*2/3+1)[c.name]); got.rounds > c.rounds || got.crossed > c.crossed || got.rounds == 0 {
				t.Errorf("%v: %+v costs %+v", l, c, got)
			}
		}
	}
}
