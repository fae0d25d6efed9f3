package main

import (
	"fmt"
	"slices"
	"strings"
)

var defaultRanks = []int{1, 2, 3, 8}

const (
	plainRanks = 6 // For a program with an .expected file and no directive.
	quickRanks = 3 // The least count that is not a power of two.
)

// A run is one launch of a program.
type run struct {
	ranks int
	env   []string
}

func (r run) String() string {
	return strings.Join(append([]string{fmt.Sprintf("-n %d", r.ranks)}, r.env...), " ")
}

// plan lists a program's runs. Its own environment overrides a mode's, and no run is listed twice.
func plan(p *program, o *options) []run {
	counts, modes, envs := rankCounts(p, o), o.modes, p.envs
	if p.once != "" {
		counts, modes = counts[:1], modes[:1]
	}
	if len(envs) == 0 {
		envs = [][]string{nil}
	}
	var runs []run
	for _, ranks := range counts {
		for _, m := range modes {
			if m == checked && p.unchecked != "" {
				continue
			}
			for _, env := range envs {
				r := run{ranks, append(slices.DeleteFunc(m.env(ranks), setIn(env)), env...)}
				if !slices.ContainsFunc(runs, func(other run) bool { return other.String() == r.String() }) {
					runs = append(runs, r)
				}
			}
		}
	}
	return runs
}

func setIn(env []string) func(pair string) bool {
	return func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return slices.ContainsFunc(env, func(other string) bool { return strings.HasPrefix(other, name+"=") })
	}
}

// rankCounts is never empty: a program that allows none of the counts asked for runs at its least.
func rankCounts(p *program, o *options) []int {
	counts := o.ranks
	switch {
	case counts != nil:
	case p.ranks != nil:
		counts = p.ranks
	case p.expected != nil:
		counts = []int{plainRanks}
	default:
		counts = defaultRanks
	}
	counts = slices.DeleteFunc(slices.Clone(counts), func(n int) bool {
		return n < p.minRanks || p.ranks != nil && !slices.Contains(p.ranks, n)
	})
	switch {
	case len(counts) == 0 && p.ranks != nil:
		return []int{slices.Min(p.ranks)}
	case len(counts) == 0:
		return []int{p.minRanks}
	case o.quick:
		distance := func(n int) int { return max(n-quickRanks, quickRanks-n) }
		return []int{slices.MinFunc(counts, func(a, b int) int { return distance(a) - distance(b) })}
	}
	return counts
}
