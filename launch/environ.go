package launch

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// An environ is a list of NAME=value, in which each name occurs once.
type environ []string

func (e environ) get(name string) string {
	for _, assignment := range e {
		if n, value, _ := strings.Cut(assignment, "="); n == name {
			return value
		}
	}
	return ""
}

// with returns a copy that has the assignments too. Of two for one name, the later wins.
func (e environ) with(assignments ...string) environ {
	e = slices.Clone(e)
	for _, assignment := range assignments {
		prefix := assignment[:strings.Index(assignment, "=")+1]
		e = append(slices.DeleteFunc(e, func(old string) bool { return prefix != "" && strings.HasPrefix(old, prefix) }), assignment)
	}
	return e
}

// number returns a variable's value, or the first of a list of numbers, or else 0.
func (e environ) number(name string) int { return firstNumber(e.get(name)) }

func firstNumber(list string) int {
	first, _, _ := strings.Cut(list, ",")
	n, _ := strconv.Atoi(strings.TrimSpace(first))
	return n
}

// without returns a copy that lacks a variable.
func (e environ) without(name string) environ {
	return slices.DeleteFunc(slices.Clone(e), func(old string) bool { return strings.HasPrefix(old, name+"=") })
}

// withFirst returns a copy in which a variable's list, joined by colons, starts with item.
func (e environ) withFirst(name, item string) environ {
	return e.with(name + "=" + strings.Join(slices.Insert(e.otherItems(name, item), 0, item), ":"))
}

// withoutItem returns a copy in which such a list lacks item.
func (e environ) withoutItem(name, item string) environ {
	if others := e.otherItems(name, item); len(others) > 0 {
		return e.with(name + "=" + strings.Join(others, ":"))
	}
	return e.without(name)
}

func (e environ) otherItems(name, item string) []string {
	return slices.DeleteFunc(filepath.SplitList(e.get(name)), func(other string) bool { return other == item })
}

// has reports whether a variable is set, even to nothing.
func (e environ) has(name string) bool { return len(e.without(name)) < len(e) }

// rankVariables are those from which scripts and libraries, written for one launcher or another,
// learn their rank without calling MPI.
func rankVariables(rank, size, localRank, localSize int) []string {
	var assignments []string
	set := func(value int, names ...string) {
		for _, name := range names {
			assignments = append(assignments, name+"="+strconv.Itoa(value))
		}
	}
	set(rank, "PMI_RANK", "OMPI_COMM_WORLD_RANK")
	set(size, "PMI_SIZE", "OMPI_COMM_WORLD_SIZE")
	set(localRank, "MPI_LOCALRANKID", "OMPI_COMM_WORLD_LOCAL_RANK", "OMPI_COMM_WORLD_NODE_RANK")
	set(localSize, "MPI_LOCALNRANKS", "OMPI_COMM_WORLD_LOCAL_SIZE")
	return assignments
}
