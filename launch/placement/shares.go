package placement

import "gompi/shmem/topology"

// evenShares spreads the ranks over the machine, and binds each to its share or to the part in which
// that starts. Neighbouring ranks, which tend to talk most, get neighbouring CPUs.
func (p *Policy) evenShares(m *topology.Machine, ranks int) []topology.Set {
	units := m.Cores
	if ranks*max(p.Width, 1) > len(units) || p.Threads && p.Width > 0 {
		units = splitThreads(m.Cores)
	}
	var sets []topology.Set
	parts := cut(m, max(p.Bind, thread))
	for _, share := range p.shares(units, ranks) {
		if p.Bind == unset || p.Width > 0 {
			sets = append(sets, topology.CPUsOf(share))
		} else {
			sets = append(sets, parts.around(share[0].CPUs))
		}
	}
	return sets
}

// shares divides the units among the ranks, keeping each share within a NUMA node if one fits there.
func (p *Policy) shares(units []topology.Core, ranks int) [][]topology.Core {
	var nodes [][]topology.Core
	largest := 0
	for rest := units; len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n].Node == rest[0].Node {
			n++
		}
		nodes, rest, largest = append(nodes, rest[:n]), rest[n:], max(largest, n)
	}
	if len(units)/ranks > largest && (p.Width == 0 || p.Width > largest) {
		return p.divide(units, ranks)
	}
	// Each rank in turn goes to the node where its share would be largest.
	counts := make([]int, len(nodes))
	for range ranks {
		best := 0
		for i := range nodes {
			if len(nodes[i])*(counts[best]+1) > len(nodes[best])*(counts[i]+1) {
				best = i
			}
		}
		counts[best]++
	}
	var shares [][]topology.Core
	for i, node := range nodes {
		if counts[i]*p.Width > len(node) {
			return p.divide(units, ranks)
		}
		shares = append(shares, p.divide(node, counts[i])...)
	}
	return shares
}

// divide cuts the units into runs whose lengths differ by at most one, or are what the user asked
// for. Runs overlap only if there are too few units.
func (p *Policy) divide(units []topology.Core, ranks int) [][]topology.Core {
	shares := make([][]topology.Core, ranks)
	for i := range shares {
		start, end := i*len(units)/ranks, (i+1)*len(units)/ranks
		if p.Width > 0 {
			end = min(start+p.Width, len(units))
			start = max(end-p.Width, 0)
		}
		shares[i] = units[start:max(end, start+1)]
	}
	return shares
}

// splitThreads returns a unit for each hardware thread.
func splitThreads(cores []topology.Core) (threads []topology.Core) {
	for _, c := range cores {
		for _, cpu := range c.CPUs {
			c.CPUs = topology.Set{cpu}
			threads = append(threads, c)
		}
	}
	return threads
}
