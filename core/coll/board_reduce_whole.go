package coll

import "gompi/internal/mem"

// reduceWhole has ranks post their vectors, and each that wants a result combine them all as it
// reads them. It is for short vectors, for two ranks, and for scans.
//
// Cost: 1 round for each chunk, pipelined. A rank copies its vector in, and combines up to n-1.
func (b *board) reduceWhole(v *vector, role foldRole, out, in mem.Addr) error {
	b.begin(v.size, role.mutual)
	chunks := slicing{v.size, b.chunk}
	if v.size > b.chunk {
		chunks.width -= b.chunk % v.Type.Size()
	}
	if !role.posts {
		// Ranks that were given a longer vector may be slicing it, and waiting to hear this size.
		b.publish(0, post{data: b.reserve(0, 0), total: v.size})
	}
	if role.limit == 0 {
		b.finish(lastChunk)
	}
	for chunk, posted := 0, 0; due(chunk, chunks.width, v.size); chunk++ {
		for ; role.posts && posted <= chunk+b.ahead && due(posted, chunks.width, v.size); posted++ {
			offset, size := chunks.bounds(posted)
			data := b.reserve(posted, size)
			b.write(data, in.Add(offset), size)
			b.publish(posted, post{data: data, total: v.size})
		}
		if role.limit == 0 {
			continue
		}
		offset, size := chunks.bounds(chunk)
		if err := b.readOperands(chunk, role.limit, v.size); err != nil {
			return err
		}
		b.operands.at[b.me] = in.Add(offset)
		if err := b.fold(&v.Reducer, out.Add(offset), role.limit, size); err != nil {
			return err
		}
		if offset+size < v.size {
			b.finish(chunk)
		}
	}
	return nil
}
