package diag

import (
	"slices"
	"strings"
)

// A rankGroup is the ranks of which a report says the same.
type rankGroup struct {
	lines []string
	ranks []int
}

// labelled returns the lines, with the ranks before the first.
func (g *rankGroup) labelled() []string {
	return slices.Concat([]string{Ranks(g.ranks) + ": " + g.lines[0]}, g.lines[1:])
}

// rankGroups keeps groups in the order of their first ranks.
type rankGroups struct {
	list   []*rankGroup
	byText map[string]*rankGroup
}

// add puts a rank into the group that has these lines. The ranks of a group must come in ascending order.
func (all *rankGroups) add(rank int, lines []string) {
	text := strings.Join(lines, "\n")
	group := all.byText[text]
	if group == nil {
		if all.byText == nil {
			all.byText = map[string]*rankGroup{}
		}
		group = &rankGroup{lines: lines}
		all.list, all.byText[text] = append(all.list, group), group
	}
	if n := len(group.ranks); n == 0 || group.ranks[n-1] != rank {
		group.ranks = append(group.ranks, rank)
	}
}
