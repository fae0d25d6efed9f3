package placement

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"gompi/shmem/topology"
)

// A Policy is what the user asked for. The zero Policy gives each rank an even share.
type Policy struct {
	CPUs topology.Set // the only ones to use; nil for all that are allowed

	Map     Level
	MapSpan int  // Hydra's count: this many parts are taken as one
	PerPart int  // Open MPI's ppr: each part gets this many ranks
	Grouped bool // Open MPI 5 numbers a part's ranks together, where the others number them in turn
	Cyclic  bool // ranks are dealt out to the hosts in turn

	Bind     Level
	BindSpan int // Hydra's count: each rank gets this many parts
	Unbound  bool
	Width    int  // each rank gets this many cores
	Threads  bool // hardware threads count as cores

	Ranking   Ranking
	RankLevel Level // the parts that Ranking is about; by default those of Map

	List List // if it has entries, they decide alone
}

// A Ranking is an order of numbering ranks that have their CPUs.
type Ranking int

const (
	asMapped Ranking = iota + 1
	fill             // all those of one part, then those of the next
	inTurn           // one from each part, then a second from each
)

// Given reports whether anything but the default is asked for.
func (p *Policy) Given() bool { return !reflect.ValueOf(*p).IsZero() }

// Machine returns the part of this host that the policy may use.
func (p *Policy) Machine() (*topology.Machine, error) {
	cpus := topology.Allowed()
	if p.CPUs != nil {
		if !cpus.Covers(p.CPUs) {
			return nil, fmt.Errorf("--cpu-list names CPUs %s, but only %s may be used", p.CPUs, cpus)
		}
		cpus = p.CPUs
	}
	return topology.Read(topology.System, cpus), nil
}

// PerHost returns how many ranks the policy puts on a machine, or 0 if it does not say.
func (p *Policy) PerHost(m *topology.Machine) int {
	if p.PerPart == 0 {
		return 0
	}
	return p.PerPart * len(cut(m, p.Map).cpus)
}

// Room returns how many ranks fill a machine, of which at most quota cores may be kept busy.
func (p *Policy) Room(m *topology.Machine, quota int) int {
	if p.BindSpan > 0 {
		return max(min(len(cut(m, p.Bind).cpus)/p.BindSpan, quota), 1)
	}
	return max(min(len(cut(m, p.cpuLevel()).cpus), quota)/max(p.Width, 1), 1)
}

// cpuLevel returns what counts as one CPU.
func (p *Policy) cpuLevel() Level {
	if p.Threads || p.Map == thread || p.Map != unset && p.Bind == thread {
		return thread
	}
	return core
}

// Assign returns the CPUs of each of a host's ranks.
func (p *Policy) Assign(m *topology.Machine, ranks int) ([]topology.Set, error) {
	everything := topology.CPUsOf(m.Cores)
	if most := p.PerHost(m); p.Map != host && most > 0 && ranks > most {
		return nil, fmt.Errorf("ppr:%d leaves room for %d ranks on CPUs %s, and the job has %d", p.PerPart, most, everything, ranks)
	}
	asked := p.Bind != unset || p.Width > 0
	switch {
	case p.List.given():
		return p.List.assign(m, p.cpuLevel(), ranks)
	case p.Unbound || !asked && ranks > len(everything): // with too few CPUs, the kernel's scheduler does best
		return slices.Repeat([]topology.Set{everything}, ranks), nil
	case p.Map == unset && p.BindSpan == 0 || p.Map == host && !asked:
		return p.ranked(m, p.evenShares(m, ranks)), nil
	}
	return p.ranked(m, p.mapped(m, ranks)), nil
}

// ranked puts the ranks' CPUs in the order of the ranking.
func (p *Policy) ranked(m *topology.Machine, sets []topology.Set) []topology.Set {
	ranking := p.Ranking
	if ranking == 0 && p.Grouped {
		ranking = fill
	}
	if ranking != fill && ranking != inTurn {
		return sets
	}
	parts := cut(m, cmp.Or(p.RankLevel, p.Map, host))
	type place struct {
		turn, part int
		cpus       topology.Set
	}
	places, turns := make([]place, len(sets)), make([]int, len(parts.cpus))
	for i, cpus := range sets {
		part := parts.index[cpus[0]]
		places[i] = place{turns[part], part, cpus}
		if ranking == inTurn && len(cpus) <= len(parts.cpus[part]) { // a rank that spans parts belongs to none
			turns[part]++
		}
	}
	slices.SortStableFunc(places, func(a, b place) int { return cmp.Or(a.turn-b.turn, a.part-b.part) })
	for i, place := range places {
		sets[i] = place.cpus
	}
	return sets
}
