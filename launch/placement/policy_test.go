package placement

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"gompi/shmem/topology"
	"gompi/shmem/topology/topologytest"
)

func TestSharesOnRandomMachines(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		some := func(most int) int { return 1 + random.IntN(most) }
		shape := topologytest.Shape{Sockets: some(2), Nodes: some(4), L3s: some(2), Cores: some(6), Threads: some(2)}
		files := shape.Files()
		allowed := slices.DeleteFunc(shape.CPUs(), func(cpu int) bool { return cpu > 0 && random.IntN(4) == 0 })
		machine := topology.Read(files, allowed)
		ranks := some(len(allowed))
		taken, sizes := map[int]bool{}, map[int32][]int{}
		for rank, cpus := range new(Policy).evenShares(machine, ranks) {
			if len(cpus) == 0 || !allowed.Covers(cpus) || slices.ContainsFunc(cpus, func(cpu int) bool { return taken[cpu] }) {
				t.Fatalf("%+v, CPUs %v: rank %d of %d gets %v", shape, allowed, rank, ranks, cpus)
			}
			cores := map[int32]bool{}
			for _, cpu := range cpus {
				taken[cpu], cores[topology.Locate(files, topology.Set{cpu}).Core] = true, true
			}
			node := topology.Locate(files, cpus).Node
			if sizes[node] = append(sizes[node], len(cores)); node == topology.Several && ranks >= len(machine.Nodes) {
				t.Fatalf("%+v, CPUs %v: rank %d of %d spans nodes with %v", shape, allowed, rank, ranks, cpus)
			}
		}
		for node, cores := range sizes {
			if slices.Max(cores)-slices.Min(cores) > 1 {
				t.Fatalf("%+v, CPUs %v: the ranks on node %d get %v cores", shape, allowed, node, cores)
			}
		}
		// Whatever is asked for, even too much, each rank gets some allowed CPUs.
		level := func() Level { return Level(random.IntN(int(host) + 1)) }
		p := Policy{Map: level(), Bind: level(), Width: random.IntN(4), Threads: some(2) == 1, Ranking: Ranking(random.IntN(4)), RankLevel: level()}
		if p.Map != unset {
			p.MapSpan = random.IntN(4)
		}
		if p.Bind != unset {
			p.BindSpan = random.IntN(4)
		}
		checkAssignment(t, &p, machine, some(3*len(allowed)))
	}
}

func checkAssignment(t *testing.T, p *Policy, m *topology.Machine, ranks int) {
	t.Helper()
	sets, err := p.Assign(m, ranks)
	if err != nil && (p.PerPart > 0 || p.List.given()) {
		return
	}
	allowed := topology.CPUsOf(m.Cores)
	if len(sets) != ranks || slices.ContainsFunc(sets, func(cpus topology.Set) bool {
		return len(cpus) == 0 || !allowed.Covers(cpus) || !slices.Equal(cpus, distinct(cpus))
	}) {
		t.Fatalf("on CPUs %v, %+v gives %d ranks %v, %v", allowed, p, ranks, sets, err)
	}
}

func FuzzPolicies(f *testing.F) {
	f.Add("ppr:2:socket:PE=2,hwtcpus", "core:overload-allowed", "socket:fill", "", "", uint8(3))
	f.Add("numa:3", "hwthread:5", "span", "omp:compact", "", uint8(40))
	f.Add("pe-list=1,3-4:ordered", "user:0+1,2-3x2", "node", "4", "0:0-1,1:*;2", uint8(5))
	shape := topologytest.Shape{Sockets: 2, Nodes: 2, L3s: 1, Cores: 3, Threads: 2}
	machine := topology.Read(shape.Files(), shape.CPUs()[2:])
	taken := func(err error) bool {
		_, partly := errors.AsType[Ignored](err)
		return err == nil || partly
	}
	f.Fuzz(func(t *testing.T, mapping, binding, ranking, domain, slot string, ranks uint8) {
		var p Policy
		if !taken(p.SetMap(mapping)) || binding != "" && !taken(p.SetBinding(binding)) ||
			ranking != "" && !taken(p.SetRanking(ranking)) || domain != "" && !taken(p.SetIntel("domain", domain, 2)) {
			return
		}
		if CheckSlot(slot) == nil {
			p.List = List{Entries: []string{slot}, Logical: true, Repeats: true}
		}
		checkAssignment(t, &p, machine, int(ranks)+1)
	})
}
