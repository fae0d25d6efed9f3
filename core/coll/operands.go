package coll

import (
	"gompi/core/sched"
	"gompi/internal/mem"
)

// operands are one vector from each rank of a team, all of which this rank can address.
type operands struct {
	at     []mem.Addr // by rank
	closes []uint8    // by rank: how many forks of the tree end there
}

// fold leaves in dst, which may be one of them, the combination of size bytes of the first limit operands.
func (o *operands) fold(r *sched.Reducer, dst mem.Addr, limit, size int) (err error) {
	switch {
	case size == 0:
		return nil
	case limit == 1:
		mem.Copy(dst, o.at[0], size)
		return nil
	case limit == 2:
		return r.Fold(dst, o.at[0], o.at[1], size)
	}
	tile := size
	if r.Streams() {
		tile = min(size, foldTile)
	}
	places := height(len(o.at)) + 1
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

// boardHeight is that of the tree over boardRanks.
const boardHeight = 8

// foldTile combines size bytes from offset at. Each level of the stack owns a place in room. A
// result goes to that of its right operand, as a user's function wants, and takes it down with it.
func (o *operands) foldTile(r *sched.Reducer, dst, room mem.Addr, limit, at, size int) error {
	var stack, places [boardHeight + 1]mem.Addr
	for level := range places {
		places[level] = room.Add(level * size)
	}
	for rank, top := 0, -1; rank < limit; rank++ {
		top++
		stack[top] = o.at[rank].Add(at)
		last := rank == limit-1
		for forks := int(o.closes[rank]); top > 0 && (forks > 0 || last); forks-- {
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
