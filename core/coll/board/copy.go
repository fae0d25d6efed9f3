package board

import (
	"gompi/core/datatype"
	"gompi/core/sched"
	"gompi/internal/mem"
	"gompi/shmem"
)

// copyIn copies data into a post.
func (b *Board) copyIn(dst, src mem.Addr, size int) {
	b.count(src, size, read)
	b.count(dst, size, write)
	switch {
	case size <= InlineSize:
		mem.CopySmall(dst, src, size)
	case dst >= b.exchange.buffers || dst%mem.CacheLine != 0:
		shmem.CopyOwned(dst, src, size)
	default:
		b.writer.Copy(dst, src, size)
	}
}

// copyOut copies data that another rank wrote into a part of a buffer of total bytes.
func (b *Board) copyOut(dst, src mem.Addr, size, total int) {
	b.count(src, size, read)
	b.count(dst, size, write)
	unlocked := b.messages.Progress.Unlock(size)
	shmem.CopyPart(dst, src, size, total, 0)
	unlocked.Relock()
}

// pack is copyIn for size bytes from an offset in a buffer that may have gaps.
func (b *Board) pack(dst mem.Addr, src datatype.Buffer, offset, size int) {
	if addr, ok := src.Contiguous(); ok {
		b.copyIn(dst, addr.Add(offset), size)
		return
	}
	var c datatype.Cursor
	c.Reset(src)
	c.Seek(offset)
	c.Pack(dst, size)
}

// unpack is copyOut for a buffer that may have gaps. It drops whatever does not fit.
func (b *Board) unpack(dst datatype.Buffer, offset int, src mem.Addr, size int) {
	room := dst.Size()
	if size = min(size, room-offset); size <= 0 {
		return
	}
	if addr, ok := dst.Contiguous(); ok {
		b.copyOut(addr.Add(offset), src, size, room)
		return
	}
	var c datatype.Cursor
	c.Reset(dst)
	c.Seek(offset)
	c.Unpack(src, size)
}

// copyOwn copies the block that a rank gives to itself, unless it is in place.
func (b *Board) copyOwn(dst, src datatype.Buffer) error {
	if dst == src {
		return nil
	}
	return sched.CopyBlock(dst, src, b.me)
}

// prefault prepares the pages of a buffer into which total bytes are about to be copied.
func prefault(b datatype.Buffer, total int) {
	if size := min(b.Size(), total); size >= shmem.LeastPrefault {
		if addr, ok := b.Contiguous(); ok {
			shmem.Prefault(addr, size)
		}
	}
}
