package datatype

import (
	"sync/atomic"

	"gompi/internal/mem"
)

// longRun is the size from which a run repays being handled by itself.
const longRun = 256

// staging holds short runs in packed form, where two loops over the first cache cost less than a step
// for each run. It is not on the stack because stacks move, and it is taken because engines may share
// a process.
var staging struct {
	bytes [4096]byte
	taken atomic.Bool
}

// Stage packs up to limit > 0 bytes ahead of the cursor, which does not move, and returns where and
// how many. It returns none if the next run is long. Otherwise the caller may change them, and must
// call Unstage.
func (c *Cursor) Stage(limit int) (addr mem.Addr, n int) {
	if c.nextSize() >= min(limit, longRun) || !staging.taken.CompareAndSwap(false, true) {
		return 0, 0
	}
	addr, n = mem.Of(&staging.bytes), min(limit, len(staging.bytes))
	ahead := *c
	ahead.Pack(addr, n)
	return addr, n
}

// Unstage unpacks the n staged bytes.
func (c *Cursor) Unstage(n int) {
	c.Unpack(mem.Of(&staging.bytes), n)
	staging.taken.Store(false)
}

// CopyFrom copies the next n bytes of src's data to the next places of c's buffer.
func (c *Cursor) CopyFrom(src *Cursor, n int) {
	for n = min(n, c.Remaining(), src.Remaining()); n > 0; {
		var addr mem.Addr
		var moved int
		switch size, long := c.stridedBlock(), min(n, longRun); {
		case size > 0 && size <= n && size == src.stridedBlock() && min(c.repeats, src.repeats)*size >= long:
			count := min(c.bodiesWithin(n), src.repeats)
			copyStrided(c.origin, c.leaf.stride, src.origin, src.leaf.stride, size, count)
			c.skipBodies(count)
			src.skipBodies(count)
			moved = count * size
		case c.nextSize() >= long:
			addr, moved = c.Next(n)
			src.Pack(addr, moved)
		case src.nextSize() < long && staging.taken.CompareAndSwap(false, true):
			moved = min(n, len(staging.bytes))
			src.Pack(mem.Of(&staging.bytes), moved)
			c.Unstage(moved)
		default:
			addr, moved = src.Next(n)
			c.Unpack(addr, moved)
		}
		n -= moved
	}
}

// nextSize returns the size of what Next would return, which must be something.
func (c *Cursor) nextSize() int {
	if c.left > 0 {
		return c.left
	}
	c.prepare()
	_, size := c.leaf.run(c.run)
	return size
}
