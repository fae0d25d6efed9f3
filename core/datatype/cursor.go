package datatype

import "gompi/internal/mem"

// A Cursor is a position in a buffer's data. It may stop at any byte, and a copy of it continues
// independently. It keeps no stack: it remembers its place in one leaf of the layout, and finds the
// next leaf from the root by its offset alone.
//
// The methods that move n bytes require that so many remain.
type Cursor struct {
	addr mem.Addr // what is left of the current run
	left int
	end  int // the offset in the data at which that run ends

	// The next run is number run of the body at origin, unless no repeats of the body remain.
	repeats int
	run     int
	origin  mem.Addr
	leaf    *loop

	buffer Buffer
}

// Reset puts the cursor at the start of b.
func (c *Cursor) Reset(b Buffer) {
	c.buffer, c.left, c.end, c.repeats = b, 0, 0, 0
	if b.Count <= b.Type.denseCount {
		c.addr, c.left, c.end = b.Addr.Add(b.Type.trueLB), b.Size(), b.Size()
	}
}

// Buffer returns the buffer that the cursor walks.
func (c *Cursor) Buffer() Buffer { return c.buffer }

// Offset returns the number of bytes of data before the cursor.
func (c *Cursor) Offset() int { return c.end - c.left }

// Remaining returns the number of bytes of data after the cursor.
func (c *Cursor) Remaining() int { return c.buffer.Size() - c.Offset() }

// Seek puts the cursor after the first offset bytes of data, at a cost that depends only on the
// depth of the layout and the logarithm of its lists' lengths.
func (c *Cursor) Seek(offset int) {
	if addr, ok := c.buffer.Contiguous(); ok {
		c.addr, c.left = addr.Add(offset), c.end-offset
		return
	}
	c.left, c.end, c.repeats = 0, offset, 0
	if offset < c.buffer.Size() {
		if into, _, _ := c.findLeaf(); into > 0 {
			c.enterRun()
			c.take(into)
		}
	}
}

// Next returns the next run of adjacent bytes, cut to at most limit, and moves past it. At the end
// of the data n is 0. Successive runs may happen to touch.
func (c *Cursor) Next(limit int) (addr mem.Addr, n int) {
	if c.left == 0 && c.end < c.buffer.Size() {
		c.prepare()
		c.enterRun()
	}
	n = min(limit, c.left)
	return c.take(n), n
}

// NextElements moves past some elements of the basic type that form an array of at most limit
// bytes, and returns its address and length. Pairs with padding come one at a time.
func (c *Cursor) NextElements(basic *Type, limit int) (mem.Addr, int) {
	if basic.Dense() {
		addr, size := c.Next(limit)
		return addr, size / basic.Size()
	}
	addr, size := c.Next(basic.Size())
	if size < basic.Size() {
		c.Next(basic.Size() - size)
	}
	return addr, 1
}

// Blocks are Count runs of Size bytes each, the first at Addr and the rest Stride apart.
type Blocks struct {
	Addr                mem.Addr
	Size, Count, Stride int
}

// NextStrided is Next for as many equal, evenly spaced runs as the layout has next and limit bytes
// allow. Count is at least 1.
func (c *Cursor) NextStrided(limit int) Blocks {
	if c.end < c.buffer.Size() {
		if size := c.stridedBlock(); size > 0 && size <= limit {
			count := c.bodiesWithin(min(limit, c.Remaining()))
			blocks := Blocks{c.origin, size, count, c.leaf.stride}
			c.skipBodies(count)
			return blocks
		}
	}
	addr, size := c.Next(limit)
	return Blocks{addr, size, 1, size}
}

// Pack copies the blocks to dst, one after the other.
func (b Blocks) Pack(dst mem.Addr) { copyStrided(dst, b.Size, b.Addr, b.Stride, b.Size, b.Count) }

// Unpack fills the blocks from src.
func (b Blocks) Unpack(src mem.Addr) { copyStrided(b.Addr, b.Stride, src, b.Size, b.Size, b.Count) }

// Pack copies the next n bytes of data to dst.
func (c *Cursor) Pack(dst mem.Addr, n int) {
	if n <= c.left {
		mem.Copy(dst, c.take(n), n)
		return
	}
	c.move(dst, n, packing)
}

// Unpack copies n bytes from src to the next places of the buffer.
func (c *Cursor) Unpack(src mem.Addr, n int) {
	if n <= c.left {
		mem.Copy(c.take(n), src, n)
		return
	}
	c.move(src, n, unpacking)
}

// stridedBlock returns the size of the blocks if equal, evenly spaced ones come next, or else 0.
func (c *Cursor) stridedBlock() int {
	if c.left > 0 {
		return 0
	}
	if c.prepare(); c.leaf.list != nil {
		return 0
	}
	return c.leaf.unit
}

// take moves n bytes along the current run, and returns where they start.
func (c *Cursor) take(n int) mem.Addr {
	addr := c.addr
	c.addr, c.left = addr.Add(n), c.left-n
	return addr
}

// prepare makes sure that the next run is known.
func (c *Cursor) prepare() {
	if c.repeats == 0 {
		c.findLeaf()
	}
}

// findLeaf makes the run that holds byte c.end of the data the next one. It moves c.end back to the
// start of that run, and returns by how much. If that is the start of a strided leaf that is the whole body
// of another loop, it also returns how many such rows remain, and their stride.
func (c *Cursor) findLeaf() (into, rows, stride int) {
	l, origin, offset := &c.buffer.Type.items, c.buffer.Addr, c.end
	for {
		body, entry := 0, 0
		if offset >= l.unit {
			body, offset, rows = offset/l.unit, offset%l.unit, 0
		}
		origin = origin.Add(l.offset + body*l.stride)
		if l.inner != nil {
			l, rows, stride = l.inner, l.count-body, l.stride
			continue
		}
		if l.list != nil {
			entry = l.list.entryAt(offset)
			offset, rows = offset-l.list.start(entry), 0
		}
		if l.isLeaf() {
			c.leaf, c.origin, c.repeats, c.run = l, origin, l.count-body, entry
			c.end -= offset
			return offset, rows, stride
		}
		l = &l.list.children[entry]
	}
}

// bodiesWithin returns how many of the leaf's remaining bodies fit in n bytes.
func (c *Cursor) bodiesWithin(n int) int {
	if c.repeats*c.leaf.unit <= n {
		return c.repeats
	}
	return n / c.leaf.unit
}

// enterRun makes the next run the current one.
func (c *Cursor) enterRun() {
	offset, size := c.leaf.run(c.run)
	c.addr, c.left, c.end = c.origin.Add(offset), size, c.end+size
	c.skipRuns(1)
}

func (c *Cursor) skipRuns(count int) {
	if c.run += count; c.run == c.leaf.runs() {
		c.run, c.repeats, c.origin = 0, c.repeats-1, c.origin.Add(c.leaf.stride)
	}
}

func (c *Cursor) skipBodies(count int) {
	c.repeats -= count
	c.origin = c.origin.Add(count * c.leaf.stride)
	c.end += count * c.leaf.unit
}
