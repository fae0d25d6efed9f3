package coll

import (
	"gompi/internal/mem"
	"gompi/shmem"
)

// reduceSliced has each rank combine one slice of every chunk, and post the result. It is for long
// vectors. Post k holds the writer's result for chunk k-1, and then a slice of chunk k for each other
// rank, so a chunk takes one round and not two.
//
// Cost: 1 round for each chunk, and 1 more. A rank copies (n-1)/n of a vector in, combines as much,
// and copies a vector out.
func (b *board) reduceSliced(v *vector, role foldRole, out, in mem.Addr) error {
	n, gets := len(b.seats), role.gets
	s := slicingOf(v.size, v.Type.Size(), n, b.chunk/n)
	chunks := (v.size + n*s.width - 1) / (n * s.width)
	b.begin((chunks+1)*n*s.width, role.mutual)
	for k := 0; k <= chunks; k++ {
		data := b.reserve(k, n*s.width)
		for rank := range n {
			if offset, size := s.bounds(k*n + rank); rank != b.me {
				b.write(b.sliceFor(rank, b.me, data, s), in.Add(offset), size)
			}
		}
		if k == 0 {
			b.publish(k, post{data: data, total: v.size})
			continue
		}

		if err := b.readOperands(k-1, n, v.size); err != nil {
			return err
		}
		for rank := range n {
			b.operands.at[rank] = b.sliceFor(b.me, rank, b.operands.at[rank], s)
		}
		offset, size := s.bounds((k-1)*n + b.me)
		result := data
		if gets {
			result = out.Add(offset)
		}
		b.operands.at[b.me] = in.Add(offset)
		if err := b.fold(&v.Reducer, result, n, size); err != nil {
			return err
		}
		if gets {
			b.write(data, result, size)
		}
		b.publish(k, post{data: data, total: v.size})
		if gets && k > 1 {
			b.copyResults(s, k-1, out)
		}
		b.finish(k - 1)
	}
	if gets {
		b.copyResults(s, chunks, out)
	}
	return nil
}

// sliceFor returns where a writer's slice for a reader is, given the data of its post. The readers
// count from the writer on, so that two ranks use the same part of a slot that they swap.
func (b *board) sliceFor(reader, writer int, data mem.Addr, s slicing) mem.Addr {
	n := len(b.seats)
	if s.size <= n*s.width && b.inSlots(s.width) {
		return b.spares.slot(writer, reader, s.width)
	}
	if reader < writer {
		reader += n
	}
	return data.Add((reader - writer) * s.width)
}

// copyResults copies out the other ranks' results that are in post k.
func (b *board) copyResults(s slicing, k int, out mem.Addr) {
	for rank := range b.seats {
		if offset, size := s.bounds((k-1)*len(b.seats) + rank); rank != b.me {
			shmem.CopyPart(out.Add(offset), b.read(rank, k).data, size, s.size*len(b.seats)/2, 0)
		}
	}
}
