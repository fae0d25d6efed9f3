package board

import (
	"gompi/core/sched"
	"gompi/internal/mem"
	"gompi/shmem"
)

// reduceSliced has each rank combine one slice of every chunk, and post the result. It is for long
// vectors. Post k holds the writer's result for chunk k-1, and then a slice of chunk k for each other
// rank, so a chunk takes one round and not two.
//
// Cost: 1 round for each chunk, and 1 more. A rank copies (n-1)/n of a vector in, combines as much,
// and copies a vector out.
func (b *Board) reduceSliced(v *sched.Vector, role foldRole, out, in mem.Addr) error {
	n, gets := len(b.slots), role.gets
	s := sched.SlicingOf(v.Size, v.Type.Size(), n, b.Chunk/n)
	chunks := (v.Size + n*s.Width - 1) / (n * s.Width)
	b.begin((chunks+1)*n*s.Width, role.mutual)
	for k := 0; k <= chunks; k++ {
		data := b.reserve(k, n*s.Width)
		for rank := range n {
			if offset, size := s.Bounds(k*n + rank); rank != b.me {
				b.write(b.sliceFor(rank, b.me, data, s), in.Add(offset), size)
			}
		}
		if k == 0 {
			b.publish(k, post{data: data, total: v.Size})
			continue
		}

		if err := b.readOperands(k-1, n, v.Size); err != nil {
			return err
		}
		for rank := range n {
			b.operands.At[rank] = b.sliceFor(b.me, rank, b.operands.At[rank], s)
		}
		offset, size := s.Bounds((k-1)*n + b.me)
		result := data
		if gets {
			result = out.Add(offset)
		}
		b.operands.At[b.me] = in.Add(offset)
		if err := b.fold(&v.Reducer, result, n, size); err != nil {
			return err
		}
		if gets {
			b.write(data, result, size)
		}
		b.publish(k, post{data: data, total: v.Size})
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
// count from the writer on, so that two ranks use the same part of a buffer that they swap.
func (b *Board) sliceFor(reader, writer int, data mem.Addr, s sched.Slicing) mem.Addr {
	n := len(b.slots)
	if s.Size <= n*s.Width && b.inExchange(s.Width) {
		return b.exchange.buffer(writer, reader, s.Width)
	}
	if reader < writer {
		reader += n
	}
	return data.Add((reader - writer) * s.Width)
}

// copyResults copies out the other ranks' results that are in post k.
func (b *Board) copyResults(s sched.Slicing, k int, out mem.Addr) {
	for rank := range b.slots {
		if offset, size := s.Bounds((k-1)*len(b.slots) + rank); rank != b.me {
			shmem.CopyPart(out.Add(offset), b.read(rank, k).data, size, s.Size*len(b.slots)/2, 0)
		}
	}
}
