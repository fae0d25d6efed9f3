package tree

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

// bracket writes out how the halving tree combines some terms.
func bracket(terms []string) string {
	if r := Over(0, len(terms)); !r.Leaf() {
		return "(" + bracket(terms[:r.Mid]) + " " + bracket(terms[r.Mid:]) + ")"
	}
	return terms[0]
}

func bracketGroup(g *Group) string {
	terms := []string{fmt.Sprint(g.Ranks[0])}
	if len(g.Children) > 0 {
		terms = nil
	}
	for i := range g.Children {
		terms = append(terms, bracketGroup(&g.Children[i]))
	}
	return bracket(terms)
}

// bracketSites is the bracketing that the manual promises: halving within each part, and then among the parts.
func bracketSites(ranks []int, division int, siteOf func(int) Site) string {
	var terms []string
	if division == Divisions {
		for _, rank := range ranks {
			terms = append(terms, fmt.Sprint(rank))
		}
		return bracket(terms)
	}
	for _, part := range Divide(ranks, division, siteOf) {
		terms = append(terms, bracketSites(part, division+1, siteOf))
	}
	return bracket(terms)
}

func TestFanInBoundsGroupsAndLeavesTheBracketsAlone(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		n, fanIn := 2+random.IntN(150), 2+random.IntN(16)
		sites, ranks, parts := make([]Site, n), make([]int, n), Site{0, 1 + random.IntN(2), 1 + random.IntN(3), 1 + random.IntN(9)}
		for rank := range sites {
			ranks[rank], sites[rank] = rank, Site{0, random.IntN(parts[Socket]), random.IntN(parts[Node]), random.IntN(parts[Cache])}
		}
		siteOf := func(rank int) Site { return sites[rank] }
		tree := New(n, fanIn, siteOf)
		for _, g := range slices.Concat(tree.Levels...) {
			if len(g.Children) > fanIn || g.Ranks[0] != slices.Min(g.Ranks) {
				t.Fatalf("with fan-in %d, a group has %d children and the ranks %v", fanIn, len(g.Children), g.Ranks)
			}
		}
		if got, want := bracketGroup(&tree.Levels[tree.Top()][0]), bracketSites(ranks, Host, siteOf); got != want {
			t.Fatalf("fan-in %d gives %s, want %s", fanIn, got, want)
		}
	}
}

func TestIndexInvertsNth(t *testing.T) {
	for n := 8; n < 16; n++ {
		for member := range n {
			if r := Nth(Index(member, n, 3), n, 3); r != Above(member, n, 3) {
				t.Errorf("member %d of %d is said to be in %v", member, n, r)
			}
		}
	}
}
