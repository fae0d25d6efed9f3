package datatype

import "math"

// bounds is what the standard derives from a type map's displacements.
type bounds struct {
	size           int
	trueLB, trueUB int
	lb, ub         int
	align          int
	paddedUB       int // where the last of the constituent items ends, its own padding included

	// A bound that a marker has set is inherited, and data outside it does not move it.
	markedLB, markedUB bool

	first, last, lastEnd int  // where the first element starts, and the last starts and ends
	descends             bool // some element starts before its predecessor starts
	overlaps             bool // some element starts before its predecessor ends
}

// checked is arithmetic that remembers whether it has overflowed.
type checked struct{ overflowed bool }

func (c *checked) add(a, b int) int {
	sum := a + b
	c.overflowed = c.overflowed || (sum > a) != (b > 0)
	return sum
}

func (c *checked) sub(a, b int) int {
	difference := a - b
	c.overflowed = c.overflowed || (difference < a) != (b > 0)
	return difference
}

func (c *checked) mul(a, b int) int {
	product := a * b
	if a != int(int32(a)) || b != int(int32(b)) {
		c.overflowed = c.overflowed || a != 0 && (product/a != b || a == -1 && b == math.MinInt)
	}
	return product
}

// copies sums up the displacements of count > 0 copies of a type.
type copies struct {
	count        int
	first, final int
	low, high    int
	gap          int // the least step from one to the next
}

// evenly returns count > 0 copies, the first at displacement at and the rest stride apart.
func (c *checked) evenly(at, count, stride int) copies {
	final := c.add(at, c.mul(count-1, stride))
	return copies{count, at, final, min(at, final), max(at, final), stride}
}

// include adds copies of old.
func (b *bounds) include(c *checked, old *bounds, all copies) {
	low, high, count := all.low, all.high, all.count
	if old.markedLB {
		if lb := c.add(low, old.lb); !b.markedLB || lb < b.lb {
			b.lb, b.markedLB = lb, true
		}
	}
	if old.markedUB {
		if ub := c.add(high, old.ub); !b.markedUB || ub > b.ub {
			b.ub, b.markedUB = ub, true
		}
	}
	if old.size == 0 {
		return
	}

	trueLB, trueUB, first := c.add(low, old.trueLB), c.add(high, old.trueUB), all.first+old.first
	if b.size == 0 {
		b.trueLB, b.trueUB, b.first, b.last, b.lastEnd = trueLB, trueUB, first, first, first
		b.paddedUB = trueUB
	}
	b.paddedUB = max(b.paddedUB, c.add(high, old.ub))
	b.trueLB, b.trueUB = min(b.trueLB, trueLB), max(b.trueUB, trueUB)
	b.descends = b.descends || old.descends || first < b.last || count > 1 && all.gap < old.last-old.first
	b.overlaps = b.overlaps || old.overlaps || first < b.lastEnd || count > 1 && all.gap < old.lastEnd-old.first
	b.last, b.lastEnd = all.final+old.last, all.final+old.lastEnd
	b.size = c.add(b.size, c.mul(count, old.size))
	b.align = max(b.align, old.align)
}

// settle gives the bounds that no marker has set their values: those of the data, with the extent
// rounded up to the strictest alignment among the elements. As in MPICH and Open MPI, a misaligned
// item's padding is not cut short.
func (b *bounds) settle(c *checked) {
	if !b.markedLB {
		b.lb = b.trueLB
		if b.size == 0 && b.markedUB {
			b.lb = b.ub
		}
	}
	if !b.markedUB {
		b.ub = b.lb
		if b.size > 0 {
			end := max(b.trueUB, b.paddedUB)
			b.ub = c.add(end, (b.lb-end)&(b.align-1))
		}
	}
	c.sub(b.ub, b.lb)
	c.sub(b.trueUB, b.trueLB)
}

// mostItems returns the greatest count whose size and span fit an int.
func (b *bounds) mostItems() int {
	if b.size == 0 {
		return math.MaxInt
	}
	most := uint(math.MaxInt / b.size)
	if extent := b.ub - b.lb; extent != 0 {
		most = min(most, uint(math.MaxInt-(b.trueUB-b.trueLB))/uint(max(extent, -extent))+1)
	}
	return int(most)
}
