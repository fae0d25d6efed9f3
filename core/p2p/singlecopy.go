package p2p

import (
	"gompi/internal/door"
	"gompi/internal/mem"
	"gompi/shmem"
)

// A message is copied only once if its receiver can map the sender's buffer. The RTS says where the
// buffer is, and the receiver copies, unpacks or folds straight out of it.
//
// One core alone copies no faster than two do through a ring. So if the sender seems idle and can
// map the receiver's buffer too, the receiver asks it to help. Both then claim blocks of the
// message, from opposite ends, until none is left. A sender that is away computing simply claims
// none.

const (
	// A message is cut into blocksPerMessage blocks, within these limits on a block's size.
	blocksPerMessage      = 8
	leastBlock, mostBlock = 16 << 10, 256 << 10
	// helperSpins is about how long the largest block takes to copy.
	helperSpins = 2000
)

// beginLong counts a send that takes several packets, and shares its buffer if that may help.
func (t *Transfer) beginLong() {
	t.long, t.location = true, 0
	t.endpoint.longSends++
	t.peer.longSends++
	if t.worthSharing() {
		t.location, _ = t.endpoint.Space.Share(t.data, t.size, shmem.Read)
	}
}

func (t *Transfer) endLong() {
	t.long = false
	t.endpoint.longSends--
	t.peer.longSends--
	if t.location != 0 {
		t.endpoint.Space.Unshare(t.data, t.size, shmem.Read)
	}
}

// copyMapped receives the message from a mapping of the sender's buffer. It reports false if
// another way is better, or the buffer cannot be mapped.
func (t *Transfer) copyMapped() bool {
	helped, alone := t.wantsHelp(), t.prefersMapping()
	if !helped && !alone {
		return false
	}
	source, mapped := t.endpoint.Space.Attach(t.location, t.size)
	switch {
	case mapped && helped && t.copyWithHelp(source):
	case mapped && alone:
		t.copyAll(source)
	default:
		return false
	}
	t.endpoint.Counters.SingleCopies++
	return true
}

// A sharedCopy is the payload of a packetHelp. It names the receiver's buffer, and the copy's
// number in the ring's shmem.Claims.
type sharedCopy struct {
	to     shmem.Location
	size   int
	number uint32
}

func (c sharedCopy) blockSize() int {
	return min(max(mem.RoundUp(c.size/blocksPerMessage, mem.PageSize), leastBlock), mostBlock)
}

func (c sharedCopy) blocks() int { return (c.size + c.blockSize() - 1) / c.blockSize() }

// block returns the bounds of the i-th block from one end.
func (c sharedCopy) block(i int, front bool) (offset, size int) {
	if !front {
		i = c.blocks() - 1 - i
	}
	offset = i * c.blockSize()
	return offset, min(c.blockSize(), c.size-offset)
}

// fromFront reports whether this rank takes blocks from the front. That does not depend on which of
// the two is sending, so each half of data that go back and forth stays in one core's cache.
func (p *Peer) fromFront() bool { return p.endpoint.self.Proc < p.Proc }

// copyWithHelp is the receiver's side of a shared copy. It reports false, if it cannot ask for
// help or the helper dies.
func (t *Transfer) copyWithHelp(source mem.Addr) bool {
	p, space := t.peer, t.endpoint.Space
	to, shared := space.Share(t.data, t.size, shmem.Write)
	if !shared {
		return false
	}
	payload := p.out.Reserve(mem.SizeOf[sharedCopy]())
	copied := payload != 0
	if copied {
		claims, c := p.in.Claims(), sharedCopy{to: to, size: t.size}
		c.number = claims.BeginCopy(c.blocks())
		*mem.At[sharedCopy](payload) = c
		p.out.Publish(packetHelp, uint64(t.remote), 0, mem.SizeOf[sharedCopy]())

		mine, front := 0, p.fromFront()
		p.sharingCopy = true
		u := t.unlock()
		for ; claims.ClaimBlock(c.number); mine++ {
			offset, size := c.block(mine, front)
			shmem.CopyPart(t.data.Add(offset), source.Add(offset), size, c.size/2, 0)
		}
		u.Relock()
		p.sharingCopy = false
		// The helper is in the middle of a block, and needs nothing but its CPU to finish it.
		for spins := 0; copied && !claims.Helped(c.number, c.blocks()-mine); spins++ {
			if spins < helperSpins {
				shmem.Relax()
			} else {
				shmem.Yield()
				copied = !p.hasExited()
			}
		}
		for i := mine; i < c.blocks(); i++ {
			offset, size := c.block(i, front)
			space.Collect(t.data.Add(offset), size)
		}
	}
	space.Unshare(t.data, t.size, shmem.Write)
	return copied
}

// help is the sender's side of a shared copy. It holds the engine lock, so it stops when another
// thread wants that.
func (t *Transfer) help(c sharedCopy) {
	p := t.peer
	to, mapped := t.endpoint.Space.Attach(c.to, c.size)
	claims := p.out.Claims()
	for mine := 0; mapped && !door.Wanted() && claims.ClaimBlock(c.number); mine++ {
		offset, size := c.block(mine, p.fromFront())
		shmem.CopyPart(to.Add(offset), t.data.Add(offset), size, c.size/2, 0)
		claims.SetHelped(c.number, mine+1)
	}
}
