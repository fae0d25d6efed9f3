package board

import (
	"gompi/core/coll/tree"
	"gompi/core/sched"
	"gompi/internal/mem"
	"gompi/shmem"
)

// operands are one vector from each rank of a team, all of which this rank can address.
type Operands struct {
	At     []mem.Addr // by rank
	Merges []uint8    // by rank: how many ranges of the tree end there
}

// fold leaves in dst, which may be one of them, the combination of size bytes of the first limit operands.
func (o *Operands) fold(r *sched.Reducer, dst mem.Addr, limit, size int) (err error) {
	switch {
	case size == 0:
		return nil
	case limit == 1:
		mem.Copy(dst, o.At[0], size)
		return nil
	case limit == 2:
		return r.Fold(dst, o.At[0], o.At[1], size)
	}
	tile := size
	if r.Streams() {
		tile = min(size, foldTile)
	}
	places := tree.Height(len(o.At)) + 1
	room := r.Arena.Alloc(places * tile)
	if room == 0 {
		return sched.NoScratch(places * tile)
	}
	for at := 0; at < size && err == nil; at += tile {
		err = o.foldTile(r, dst, room, limit, at, min(tile, size-at))
	}
	r.Arena.Free(room, places*tile)
	return err
}

// boardHeight is that of the tree over MaxRanks.
const boardHeight = 8

// foldTile combines size bytes from offset at. Each level of the stack owns a place in room. A
// result goes to that of its right operand, as a user's function wants, and takes it down with it.
func (o *Operands) foldTile(r *sched.Reducer, dst, room mem.Addr, limit, at, size int) error {
	var stack, places [boardHeight + 1]mem.Addr
	for level := range places {
		places[level] = room.Add(level * size)
	}
	for rank, top := 0, -1; rank < limit; rank++ {
		top++
		stack[top] = o.At[rank].Add(at)
		last := rank == limit-1
		for ranges := int(o.Merges[rank]); top > 0 && (ranges > 0 || last); ranges-- {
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

// readOperands waits for a chunk of each other rank below limit, and notes where its data is.
//
// Every algorithm starts by posting its size and reading the others'. Whoever waits for a rank's
// later chunks has therefore seen any disagreement that makes that rank give up, and gives up too.
func (b *Board) readOperands(chunk, limit, size int) error {
	for rank := range limit {
		if rank == b.me {
			continue
		}
		p := b.read(rank, chunk)
		if p.total != size {
			if b.swapping {
				b.intact = false // all give up, and disagree on which buffers were used
			}
			return sched.Mismatch(p.total, size, rank)
		}
		b.operands.At[rank] = p.data
	}
	return nil
}

// fold leaves in dst the combination of size bytes of the first limit operands.
func (b *Board) fold(r *sched.Reducer, dst mem.Addr, limit, size int) error {
	if r.Kernel == nil { // a user's function would wait for each line in turn
		for rank, operand := range b.operands.At[:limit] {
			if rank != b.me {
				shmem.Prefetch(operand, size)
			}
		}
	}
	return b.operands.fold(r, dst, limit, size)
}
