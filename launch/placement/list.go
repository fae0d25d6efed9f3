package placement

import (
	"fmt"
	"slices"
	"strings"

	"gompi/shmem/topology"
)

// A List names each rank's CPUs outright.
type List struct {
	// Entries are in the kernel's numbers of CPUs, as in 0-3,8, unless Logical is set.
	Entries []string
	// Logical entries are the slots of a rank file: cores counted from 0, as in 2-3, or a socket's, as in 1:2-3.
	Logical bool
	// Whole says that there is an entry for each rank of the job. Otherwise each host's ranks start at the first.
	Whole bool
	// Repeats says that ranks past the last entry start again at the first. Otherwise they are not bound.
	Repeats bool
	// EachCPU stands for an entry for each CPU.
	EachCPU bool
}

func (l *List) given() bool { return l.EachCPU || len(l.Entries) > 0 }

// Narrow keeps only one rank's entry of a rank file, for a host that does not have all the ranks.
func (l *List) Narrow(rank int) {
	if l.Whole && rank < len(l.Entries) {
		*l = List{Entries: l.Entries[rank : rank+1], Logical: true, Repeats: true}
	}
}

func (l *List) assign(m *topology.Machine, cpuLevel Level, ranks int) ([]topology.Set, error) {
	everything, cores, sockets := topology.CPUsOf(m.Cores), cut(m, cpuLevel), cut(m, socket)
	sets := make([]topology.Set, ranks)
	for rank := range sets {
		var err error
		switch {
		case l.EachCPU:
			sets[rank] = topology.Set{everything[rank%len(everything)]}
		case rank >= len(l.Entries) && l.Whole:
			err = fmt.Errorf("the rank file ends at rank %d", len(l.Entries)-1)
		case rank >= len(l.Entries) && l.Repeats:
			sets[rank] = sets[rank-len(l.Entries)]
		case rank >= len(l.Entries):
			sets[rank] = everything
		case l.Logical:
			sets[rank], err = resolveSlot(l.Entries[rank], cores, sockets)
		default:
			if sets[rank], err = topology.ParseSet(l.Entries[rank]); err == nil && !everything.Covers(sets[rank]) {
				err = fmt.Errorf("it is given CPUs %s, but only %s may be used", sets[rank], everything)
			}
		}
		if err != nil {
			return nil, fmt.Errorf("cannot bind rank %d: %w", rank, err)
		}
	}
	return sets, nil
}

// A slotItem is some cores of some sockets. A nil set is all of them.
type slotItem struct {
	inSocket       bool // cores are counted from the start of each socket
	sockets, cores topology.Set
}

// parseSlot reads lists such as 0,2-3 and 0:0-1,1:* and 0:0,1;1:2.
func parseSlot(text string) (items []slotItem, err error) {
	numbers := func(text string) topology.Set {
		set, _ := topology.ParseSet(text)
		if set == nil && text != "*" {
			err = fmt.Errorf("%q is not a number or a range in a slot such as 0-3, or 1:0-3 for cores of socket 1", text)
		}
		return set
	}
	for group := range strings.SplitSeq(text, ";") {
		var item slotItem
		for word := range strings.SplitSeq(group, ",") {
			if sockets, cores, found := strings.Cut(word, ":"); found {
				item.inSocket, item.sockets, word = true, numbers(strings.TrimLeft(sockets, "Ss")), cores
			}
			item.cores = numbers(word)
			items = append(items, item)
		}
	}
	return items, err
}

// CheckSlot reports what is wrong with a rank file's slot, on any machine.
func CheckSlot(text string) error {
	_, err := parseSlot(text)
	return err
}

func resolveSlot(text string, cores, sockets parts) (cpus topology.Set, err error) {
	pick := func(sets []topology.Set, numbers topology.Set, noun string) (picked []topology.Set) {
		if numbers == nil {
			return sets
		}
		for _, n := range numbers {
			if n >= len(sets) {
				err = fmt.Errorf("slot %s names %s %d, but the last that may be used is %d", text, noun, n, len(sets)-1)
				return nil
			}
			picked = append(picked, sets[n])
		}
		return picked
	}
	items, err := parseSlot(text)
	for _, item := range items {
		if !item.inSocket {
			cpus = append(cpus, slices.Concat(pick(cores.cpus, item.cores, "core")...)...)
			continue
		}
		for _, socket := range pick(sockets.cpus, item.sockets, "socket") {
			cpus = append(cpus, slices.Concat(pick(cores.touching(socket), item.cores, "core")...)...)
		}
	}
	return distinct(cpus), err
}
