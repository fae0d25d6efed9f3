package board

import (
	"gompi/core/sched"
	"gompi/internal/mem"
)

// reduceWhole has ranks post their vectors, and each that wants a result combine them all as it
// reads them. It is for short vectors, for two ranks, and for scans.
//
// Cost: 1 round for each chunk, pipelined. A rank copies its vector in, and combines up to n-1.
func (b *Board) reduceWhole(v *sched.Vector, role foldRole, out, in mem.Addr) error {
	b.begin(v.Size, role.mutual)
	chunks := sched.Slicing{Size: v.Size, Width: b.Chunk}
	if v.Size > b.Chunk {
		chunks.Width -= b.Chunk % v.Type.Size()
	}
	if !role.posts {
		// Ranks that were given a longer vector may be slicing it, and waiting to hear this size.
		b.publish(0, post{data: b.reserve(0, 0), total: v.Size})
	}
	if role.limit == 0 {
		b.finish(lastChunk)
	}
	for chunk, posted := 0, 0; due(chunk, chunks.Width, v.Size); chunk++ {
		for ; role.posts && posted <= chunk+b.Ahead && due(posted, chunks.Width, v.Size); posted++ {
			offset, size := chunks.Bounds(posted)
			data := b.reserve(posted, size)
			b.write(data, in.Add(offset), size)
			b.publish(posted, post{data: data, total: v.Size})
		}
		if role.limit == 0 {
			continue
		}
		offset, size := chunks.Bounds(chunk)
		if err := b.readOperands(chunk, role.limit, v.Size); err != nil {
			return err
		}
		b.operands.At[b.me] = in.Add(offset)
		if err := b.fold(&v.Reducer, out.Add(offset), role.limit, size); err != nil {
			return err
		}
		if offset+size < v.Size {
			b.finish(chunk)
		}
	}
	return nil
}
