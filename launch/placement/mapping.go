package placement

import (
	"cmp"

	"gompi/shmem/topology"
)

// A domain is a part of the machine to which ranks are mapped.
type domain struct {
	within []topology.Set // the parts to bind to, in order
	room   int            // for ranks that share no core
}

// mapped maps and binds as Open MPI and Hydra do.
func (p *Policy) mapped(m *topology.Machine, ranks int) []topology.Set {
	cpus := cut(m, p.cpuLevel())
	if ranks*p.Width > len(cpus.cpus) {
		cpus = cut(m, thread)
	}
	targets, span := cut(m, cmp.Or(p.Bind, p.Map)), max(p.BindSpan, 1)
	if p.Width > 0 {
		targets, span = cpus, p.Width
	} else if p.Bind == unset {
		span = max(p.MapSpan, 1)
	}
	var domains []domain
	for _, set := range p.domains(m, len(cpus.cpus)) {
		d := domain{within: targets.touching(set), room: len(cpus.touching(set)) / max(p.Width, 1)}
		if len(d.within) <= span { // the binding covers the domain, and may reach past it
			d.within = []topology.Set{run(targets.cpus, targets.index[set[0]], span)}
		}
		domains = append(domains, d)
	}
	sets, taken := make([]topology.Set, ranks), make([]int, len(domains))
	for rank, i := range p.deal(domains, ranks) {
		sets[rank] = run(domains[i].within, taken[i]*span, span)
		taken[i]++
	}
	return sets
}

// domains returns the CPUs of each domain of a machine with a number of cores. A domain's first CPU
// is in its first part.
func (p *Policy) domains(m *topology.Machine, cores int) (sets []topology.Set) {
	level, span := p.Map, max(p.MapSpan, 1)
	if level == unset {
		level, span = p.Bind, p.BindSpan
	}
	parts := cut(m, level).cpus
	if p.Width*len(parts) > cores*span { // a rank is wider than a part
		parts = cut(m, host).cpus
	}
	// Runs that do not fit at the end go on from the start, until one starts there again.
	for first := 0; len(sets) == 0 || first > 0; first = (first + span) % len(parts) {
		var set topology.Set
		for i := range min(span, len(parts)) {
			set = append(set, parts[(first+i)%len(parts)]...)
		}
		sets = append(sets, set)
	}
	return sets
}

// deal returns each rank's domain. Ranks go to the domains in turn, passing over those that are full
// until all are.
func (p *Policy) deal(domains []domain, ranks int) (dealt []int) {
	if p.PerPart > 0 {
		for rank := range ranks {
			dealt = append(dealt, rank/p.PerPart%len(domains))
		}
		return dealt
	}
	most := 0
	for _, d := range domains {
		most = max(most, d.room)
	}
	for turn := 0; len(dealt) < ranks; turn++ {
		for i, d := range domains {
			if most == 0 || turn%most < d.room {
				dealt = append(dealt, i)
			}
		}
	}
	return dealt[:ranks]
}
