package tree

import "math/bits"

// A Range is the members from Lo up to Hi, as a node of the halving tree. That tree splits n members in
// two again and again, and the lower half takes the odd one. For five members it is
//
//	(((0 1) 2) (3 4))
//
// Reductions bracket their operands in this way, and logarithmic algorithms send along its edges.
type Range struct {
	Lo, Hi int
	Mid    int // where the upper half starts
}

// Over returns the range of the members from lo up to hi.
func Over(lo, hi int) Range { return Range{lo, hi, (lo + hi + 1) >> 1} }

// Height returns the number of halvings that take n members down to single ones: log n, rounded up.
func Height(n int) int { return bits.Len(uint(n - 1)) }

// Above returns the range that holds a member after n members have been halved depth times.
func Above(member, n, depth int) Range {
	r := Over(0, n)
	for range depth {
		r, _ = r.Halves(member)
	}
	return r
}

// Nth returns one of the 2^depth ranges into which depth halvings cut n members, counting from 0.
func Nth(index, n, depth int) Range {
	r := Over(0, n)
	for bit := depth - 1; bit >= 0; bit-- {
		if index>>bit&1 == 0 {
			r = Over(r.Lo, r.Mid)
		} else {
			r = Over(r.Mid, r.Hi)
		}
	}
	return r
}

// Index is the inverse of Nth: it returns the index of the range that holds a member.
func Index(member, n, depth int) (index int) {
	for r := Over(0, n); depth > 0; depth-- {
		if index *= 2; member >= r.Mid {
			index++
		}
		r, _ = r.Halves(member)
	}
	return index
}

// Leaf reports whether the range is a single member.
func (r Range) Leaf() bool { return r.Hi-r.Lo == 1 }

// Halves returns the half that holds a member, and the other half.
func (r Range) Halves(member int) (own, other Range) {
	lower, upper := Over(r.Lo, r.Mid), Over(r.Mid, r.Hi)
	if member < r.Mid {
		return lower, upper
	}
	return upper, lower
}

// Leader returns the member that sends and receives for the range: the root of the operation if that
// is in it, and otherwise its lowest member.
func (r Range) Leader(root int) int {
	if r.Lo <= root && root < r.Hi {
		return root
	}
	return r.Lo
}

// Partner returns the member of the other half from which a member receives when the two halves
// exchange their data. If the lower half has one member more, the last of the upper half serves two.
func (r Range) Partner(member int) int {
	if member < r.Mid {
		return min(member+r.Mid-r.Lo, r.Hi-1)
	}
	return member - (r.Mid - r.Lo)
}

// Merges returns how many brackets close after a member, in the halving tree of n. To evaluate the tree,
// push the operands on a stack in order, and after each one combine the top two so many times. To
// evaluate only its first members, as a scan does, combine all that is left on the stack at the end.
func Merges(member, n int) (count int) {
	for r := Over(0, n); !r.Leaf(); r, _ = r.Halves(member) {
		if member == r.Hi-1 {
			count++
		}
	}
	return count
}
