package coll

import (
	"gompi/core/sched"
	"gompi/internal/mem"
	"gompi/shmem"
)

// readOperands waits for a chunk of each other rank below limit, and notes where its data is.
//
// Every algorithm starts by posting its size and reading the others'. Whoever waits for a rank's
// later chunks has therefore seen any disagreement that makes that rank give up, and gives up too.
func (b *board) readOperands(chunk, limit, size int) error {
	for rank := range limit {
		if rank == b.me {
			continue
		}
		p := b.read(rank, chunk)
		if p.total != size {
			if b.swapping {
				b.intact = false // all give up, and disagree on which slots were used
			}
			return sched.Mismatch(p.total, size, rank)
		}
		b.operands[rank] = p.data
	}
	return nil
}

// fold leaves in dst the combination of size bytes of the first limit operands.
func (b *board) fold(r *sched.Reducer, dst mem.Addr, limit, size int) (err error) {
	if r.Kernel == nil {
		b.prefetchOperands(limit, size)
	}
	switch {
	case size == 0:
		return nil
	case limit == 1:
		mem.Copy(dst, b.operands[0], size)
		return nil
	case limit == 2:
		return r.Fold(dst, b.operands[0], b.operands[1], size)
	}
	tile := size
	if r.Streams() {
		tile = min(size, foldTile)
	}
	places := height(len(b.seats)) + 1
	room := r.Arena.Alloc(places * tile)
	if room == 0 {
		return sched.NoScratch(places * tile)
	}
	for at := 0; at < size && err == nil; at += tile {
		err = b.foldTile(r, dst, room, limit, at, min(tile, size-at))
	}
	r.Arena.Free(room, places*tile)
	return err
}

// prefetchOperands is for a user's function, which would otherwise wait for each line in turn.
func (b *board) prefetchOperands(limit, size int) {
	for rank, operand := range b.operands[:limit] {
		if rank != b.me {
			shmem.Prefetch(operand, size)
		}
	}
}

// boardHeight is that of the tree over boardRanks.
const boardHeight = 8

// foldTile combines size bytes from offset at. Each level of the stack owns a place in room. A
// result goes to that of its right operand, as a user's function wants, and takes it down with it.
func (b *board) foldTile(r *sched.Reducer, dst, room mem.Addr, limit, at, size int) error {
	var stack, places [boardHeight + 1]mem.Addr
	for level := range places {
		places[level] = room.Add(level * size)
	}
	for rank, top := 0, -1; rank < limit; rank++ {
		top++
		stack[top] = b.operands[rank].Add(at)
		last := rank == limit-1
		for forks := int(b.closes[rank]); top > 0 && (forks > 0 || last); forks-- {
			top--
			places[top], places[top+1] = places[top+1], places[top]
			result := places[top]
			if last && top == 0 {
				result = dst.Add(at)
			}
			if err := r.Fold(result, stack[top], stack[top+1], size); err != nil {
				return err
			}
			stack[top] = result
		}
	}
	return nil
}
