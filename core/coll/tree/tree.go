package tree

import "slices"

// A Tree groups the ranks of one host in levels. Level 0 has a group for each rank, and the top level
// has one group of all. Each group in between joins up to fanIn groups of the level below, and none
// straddles the border of a cache, a NUMA node or a socket unless it holds the whole of it.
//
// Two sockets of two caches of three cores have three levels above the ranks:
//
//	level 3   (                                   )
//	level 2   (               ) (                 )
//	level 1   (0 1 2) (3 4 5)   (6 7 8) (9 10 11)
//
// Every rank has the same number of levels above it, so on an uneven machine a group may have one child.
type Tree struct {
	Levels   [][]Group
	position []int // of each rank, counting the groups of level 0 from the left
}

// A Group is a node of a Tree.
type Group struct {
	Children []Group
	// Merges brackets the children by the halving tree; see the function of that name.
	Merges []uint8
	// Ranks lists the ranks below the group, taking one from each child in turn. When each is given a
	// slice of a vector in this order, its slice lies within the one that it has in its child, provided
	// that the children are of one size. The first is the group's lowest rank.
	Ranks []int

	start int // the position of its leftmost rank
}

// New returns the tree of n ranks.
func New(n, fanIn int, siteOf func(rank int) Site) *Tree {
	ranks := make([]int, n)
	for rank := range ranks {
		ranks[rank] = rank
	}
	// parts[d] lists the parts of division d from left to right.
	parts := [Divisions][][]int{Host: {ranks}}
	for d := Host + 1; d < Divisions; d++ {
		for _, part := range parts[d-1] {
			parts[d] = append(parts[d], Divide(part, d, siteOf)...)
		}
	}
	t := &Tree{Levels: make([][]Group, 1), position: make([]int, n)}
	for position, rank := range slices.Concat(parts[Divisions-1]...) {
		t.position[rank] = position
		t.Levels[0] = append(t.Levels[0], Group{Ranks: []int{rank}, start: position})
	}
	for d := Divisions - 1; d >= Host; d-- {
		for len(t.Levels[t.Top()]) > len(parts[d]) {
			t.addLevel(parts[d], fanIn)
		}
	}
	return t
}

// addLevel joins the groups of the top level, within each part. Where a part has more than fanIn, it cuts
// them where the halving tree does, so that fanIn has no effect on how a reduction is bracketed.
func (t *Tree) addLevel(parts [][]int, fanIn int) {
	var level []Group
	below, end := t.Levels[t.Top()], 0
	for _, part := range parts {
		n, depth := 0, 0
		for end += len(part); n < len(below) && below[n].start < end; {
			n++
		}
		for n > fanIn<<depth {
			depth++
		}
		for i := range 1 << depth {
			r := Nth(i, n, depth)
			level = append(level, join(below[r.Lo:r.Hi]))
		}
		below = below[n:]
	}
	t.Levels = append(t.Levels, level)
}

func join(children []Group) Group {
	type entry struct{ rank, index, of int }
	var entries []entry
	g := Group{Children: children, start: children[0].start}
	for i, child := range children {
		g.Merges = append(g.Merges, uint8(Merges(i, len(children))))
		for index, rank := range child.Ranks {
			entries = append(entries, entry{rank, index, len(child.Ranks)})
		}
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return a.index*b.of - b.index*a.of })
	for _, e := range entries {
		g.Ranks = append(g.Ranks, e.rank)
	}
	return g
}

// Top returns the number of the highest level.
func (t *Tree) Top() int { return len(t.Levels) - 1 }

// Holds reports whether a rank is below a group.
func (t *Tree) Holds(g *Group, rank int) bool {
	return uint(t.position[rank]-g.start) < uint(len(g.Ranks))
}

// Leader returns the rank that acts for a group: the root of the operation if that is in it, and
// otherwise its lowest rank. An operation with no root passes a negative one.
func (t *Tree) Leader(g *Group, root int) int {
	if root >= 0 && t.Holds(g, root) {
		return root
	}
	return g.Ranks[0]
}

// A Step is one group on the path from a rank to the top.
type Step struct {
	*Group
	Child int // which of its children holds the rank
	Index int // of the rank in Ranks
}

// Path returns the groups that hold a rank, by level.
func (t *Tree) Path(rank int) (path []Step) {
	holds := func(g Group) bool { return t.Holds(&g, rank) }
	for _, level := range t.Levels {
		g := &level[slices.IndexFunc(level, holds)]
		path = append(path, Step{g, slices.IndexFunc(g.Children, holds), slices.Index(g.Ranks, rank)})
	}
	return path
}
