package placement

import (
	"fmt"
	"slices"

	"gompi/shmem/topology"
)

// A Level is a kind of part of a machine.
type Level int

// The levels, from the smallest part to the largest.
const (
	unset Level = iota
	thread
	core
	l3cache
	numa
	socket
	host
)

var levels = map[string]Level{
	"hwthread": thread,
	"core":     core, "l1cache": core, "l1dcache": core, "l1icache": core, "l1ucache": core,
	"l2cache": core, "l2dcache": core, "l2icache": core, "l2ucache": core,
	"l3cache": l3cache, "l3dcache": l3cache, "l3icache": l3cache, "l3ucache": l3cache,
	"numa": numa, "numanode": numa,
	"socket": socket, "package": socket,
	"node": host, "slot": host, "board": host, "machine": host,
}

// levelNames is for messages.
const levelNames = "hwthread, core, l3cache, numa, socket"

// parts is a machine cut at one level.
type parts struct {
	cpus  []topology.Set // of each part, with neighbours together
	index map[int]int    // of each CPU's part
}

func cut(m *topology.Machine, level Level) parts {
	p := parts{index: map[int]int{}}
	numbers := map[int]int{}
	for _, c := range m.Cores {
		for _, cpu := range c.CPUs {
			key := [...]int{thread: cpu, core: c.CPUs[0], l3cache: c.L3, numa: c.Node, socket: c.Socket, host: 0}[level]
			if _, seen := numbers[key]; !seen {
				numbers[key], p.cpus = len(p.cpus), append(p.cpus, nil)
			}
			i := numbers[key]
			p.index[cpu], p.cpus[i] = i, append(p.cpus[i], cpu)
		}
	}
	for _, cpus := range p.cpus {
		slices.Sort(cpus)
	}
	return p
}

// around returns the part that holds the first of some CPUs.
func (p parts) around(cpus topology.Set) topology.Set { return p.cpus[p.index[cpus[0]]] }

// touching returns the parts that hold any of some CPUs.
func (p parts) touching(cpus topology.Set) (found []topology.Set) {
	var indexes []int
	for _, cpu := range cpus {
		indexes = append(indexes, p.index[cpu])
	}
	for _, i := range distinct(indexes) {
		found = append(found, p.cpus[i])
	}
	return found
}

// run returns the CPUs of count consecutive sets, going on from the last to the first.
func run(sets []topology.Set, first, count int) (cpus topology.Set) {
	for i := range min(count, len(sets)) {
		cpus = append(cpus, sets[(first+i)%len(sets)]...)
	}
	slices.Sort(cpus)
	return cpus
}

func distinct(numbers []int) topology.Set {
	return slices.Compact(slices.Sorted(slices.Values(numbers)))
}

// Describe says which parts of the machine some CPUs belong to.
func Describe(m *topology.Machine, cpus topology.Set) string {
	var nodes, sockets []int
	for _, c := range m.Cores {
		if len(c.CPUs.Intersect(cpus)) > 0 {
			nodes, sockets = append(nodes, c.Node), append(sockets, c.Socket)
		}
	}
	return fmt.Sprintf("CPUs %s (NUMA node %s, socket %s)", cpus, distinct(nodes), distinct(sockets))
}
