package datatype

import "gompi/internal/mem"

// A direction says which way bytes move between a buffer and its packed form.
type direction bool

const (
	packing   direction = true
	unpacking direction = false
)

// order returns the destination and the source.
func (d direction) order(packed, scattered mem.Addr) (dst, src mem.Addr) {
	if d == packing {
		return packed, scattered
	}
	return scattered, packed
}

// grid copies one in this direction.
func (d direction) grid(packed, scattered side, size, count, rows int) {
	g := grid{packed, scattered, size, count, rows}
	if d == unpacking {
		g.dst, g.src = scattered, packed
	}
	g.copy()
}

// move copies the next n bytes of data to or from packed, in the largest steps that fit.
func (c *Cursor) move(packed mem.Addr, n int, d direction) {
	for n = min(n, c.Remaining()); n > 0; {
		var moved int
		switch {
		case c.left > 0:
			moved = min(n, c.left)
			dst, src := d.order(packed, c.take(moved))
			mem.Copy(dst, src, moved)
		case c.repeats == 0:
			if _, rows, stride := c.findLeaf(); rows > 1 {
				moved = c.moveRows(packed, n, rows, stride, d)
			}
		case c.run == 0 && n >= c.leaf.unit:
			moved = c.moveBodies(packed, n, d)
		default:
			if moved = c.moveRuns(packed, n, d); moved == 0 {
				c.enterRun()
			}
		}
		packed, n = packed.Add(moved), n-moved
	}
}

// moveRows moves whole copies of a strided leaf that the cursor is at the start of: as many as fit in
// n bytes, of the given number that lie stride apart. It returns their size.
func (c *Cursor) moveRows(packed mem.Addr, n, rows, stride int, d direction) int {
	l := c.leaf
	size := l.count * l.unit
	if rows = min(rows, n/size); rows < 2 {
		return 0
	}
	row := 0
	// In a transpose, neighbouring rows share cache lines. Going across those visits each line once.
	if 0 < stride && stride <= mem.CacheLine/4 && l.stride >= mem.CacheLine {
		for across := min(mem.CacheLine/stride, 8); row+across <= rows; row += across {
			d.grid(side{packed.Add(row * size), size, l.unit}, side{c.origin.Add(row * stride), stride, l.stride}, l.unit, across, l.count)
		}
	}
	if row < rows {
		d.grid(side{packed.Add(row * size), l.unit, size}, side{c.origin.Add(row * stride), l.stride, stride}, l.unit, l.count, rows-row)
	}
	c.repeats, c.end = 0, c.end+rows*size
	return rows * size
}

// bodyBatch is how many bodies are moved together, run by run. They should stay in the first cache.
const bodyBatch = 32

// moveBodies moves whole bodies of the leaf within n bytes, and returns their size. Each run of a body
// is a strided column across the bodies, so an array of structures needs no decision for each field.
func (c *Cursor) moveBodies(packed mem.Addr, n int, d direction) int {
	l := c.leaf
	count := c.bodiesWithin(n)
	if l.list != nil {
		if count < 4 || l.unit > 1024 {
			return c.moveRuns(packed, l.unit, d)
		}
		count = min(count, bodyBatch)
	}
	for i := range l.runs() {
		offset, size := l.run(i)
		d.grid(side{packed, l.unit, 0}, side{c.origin.Add(offset), l.stride, 0}, size, count, 1)
		packed = packed.Add(size)
	}
	c.skipBodies(count)
	return count * l.unit
}

// moveRuns moves as many whole runs of the current body as fit in n bytes, and returns their size.
func (c *Cursor) moveRuns(packed mem.Addr, n int, d direction) (moved int) {
	l := c.leaf.list
	if l == nil {
		return 0
	}
	first, last := c.run, len(l.offsets)
	if n < c.leaf.unit-l.start(first) {
		last = l.entryAt(l.start(first) + n)
	}
	if first == last {
		return 0
	}
	switch offsets := l.offsets[first:last]; l.runSize {
	case 4:
		moveWords[uint32](packed, c.origin, offsets, l.scale, d)
	case 8:
		moveWords[uint64](packed, c.origin, offsets, l.scale, d)
	case 16:
		moveWords[[16]byte](packed, c.origin, offsets, l.scale, d)
	case 0:
		(&gather{packed, c.origin, offsets, l.scale, l.starts[first:], 1, d}).copy()
	default:
		(&gather{packed, c.origin, offsets, l.scale, []int{0, l.runSize}, 0, d}).copy()
	}
	moved = l.start(last) - l.start(first)
	c.end += moved
	c.skipRuns(last - first)
	return moved
}
