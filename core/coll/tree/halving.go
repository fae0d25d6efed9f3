package tree

import "math/bits"

// The one tree over n members halves them again and again, the lower half taking an odd one:
//
//	(((0 1) 2) (3 4))
//
// Reductions group their operands so, and the algorithms of logarithmic depth send along it.

// A Range is a node of the tree, over the members from lo up to hi. Its upper half starts at mid.
type Range struct{ Lo, Mid, Hi int }

// Over returns the range of the members from lo up to hi.
func Over(lo, hi int) Range { return Range{lo, (lo + hi + 1) >> 1, hi} }

// Height returns the number of ranges above the deepest of n members.
func Height(n int) int { return bits.Len(uint(n - 1)) }

// Above returns the Range at some depth on the way from the top to a member. A member one short
// of that depth has a last Range that is a leaf.
func Above(member, n, depth int) Range {
	f := Over(0, n)
	for range depth {
		f, _ = f.Halves(member)
	}
	return f
}

func (f Range) Leaf() bool { return f.Hi-f.Lo == 1 }

// Halves returns the half that holds a member, and the other.
func (f Range) Halves(member int) (own, other Range) {
	lower, upper := Over(f.Lo, f.Mid), Over(f.Mid, f.Hi)
	if member < f.Mid {
		return lower, upper
	}
	return upper, lower
}

// Leader returns the member that acts for a Range in an operation with a root.
func (f Range) Leader(root int) int {
	if f.Lo <= root && root < f.Hi {
		return root
	}
	return f.Lo
}

// Partner returns the member of the other half that this one hears from when the halves swap what
// they know. The last member of the upper half also serves the odd one of the lower.
func (f Range) Partner(member int) int {
	if member < f.Mid {
		return min(member+f.Mid-f.Lo, f.Hi-1)
	}
	return member - (f.Mid - f.Lo)
}

// Merges returns how many ranges end with a member: if operands are pushed on a stack in order, the
// top two are combined so many times after this one. A prefix combines all that is left at its end.
func Merges(member, n int) (count int) {
	for f := Over(0, n); !f.Leaf(); f, _ = f.Halves(member) {
		if member == f.Hi-1 {
			count++
		}
	}
	return count
}
