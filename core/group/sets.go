package group

// A Relation is the result of comparing two groups or two communicators.
type Relation int

// The relations, from the closest to the most distant.
const (
	Identical Relation = iota
	Congruent          // communicators only: equal groups in different contexts
	Similar            // the same members in another order
	Unequal
)

// Compare tells how g and other are related.
func (g *Group) Compare(other *Group) Relation {
	switch {
	case g.size != other.size || !other.Covers(g):
		return Unequal
	case g.list == nil && other.list == nil && g.first == other.first:
		return Identical
	}
	for rank, p := range g.All() {
		if other.Proc(rank) != p {
			return Similar
		}
	}
	return Identical
}

// Covers reports whether every member of part is in g.
func (g *Group) Covers(part *Group) bool {
	if g == part {
		return true
	}
	if g.list == nil && part.list == nil && part.size > 2 {
		return g.Contains(part.Proc(0)) && g.Contains(part.Proc(1)) && g.Contains(part.Proc(part.size-1))
	}
	for rank := range part.size {
		if !g.Contains(part.Proc(rank)) {
			return false
		}
	}
	return true
}

// Union returns the members of g followed by those that only other has.
func (g *Group) Union(other *Group) *Group {
	if g == Empty {
		return other
	}
	procs := g.appendIf(make([]Proc, 0, g.size+other.size), Empty, false)
	return Of(other.appendIf(procs, g, false)).From(g.origin)
}

// Intersection returns the members of g that other has too, in g's order.
func (g *Group) Intersection(other *Group) *Group {
	return Of(g.appendIf(nil, other, true)).From(g.origin)
}

// Difference returns the members of g that other lacks, in g's order.
func (g *Group) Difference(other *Group) *Group {
	return Of(g.appendIf(nil, other, false)).From(g.origin)
}

// appendIf appends the members of g whose membership of other is as wanted.
func (g *Group) appendIf(procs []Proc, other *Group, wanted bool) []Proc {
	for _, p := range g.All() {
		if other.Contains(p) == wanted {
			procs = append(procs, p)
		}
	}
	return procs
}
