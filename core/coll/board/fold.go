package board

import (
	"gompi/core/coll/tree"
	"gompi/core/sched"
	"gompi/internal/mem"
	"gompi/shmem"
)

const (
	// foldTile is how many bytes of each operand are combined at a time, so that the partial results stay in
	// the L1 cache.
	foldTile = 4 << 10
	// foldDepth is the most partial results that a fold of MaxRanks operands holds at once.
	foldDepth = 10
)

// foldOperands combines the first n of b.operands, which stand for the children of a group, into dst.
func (b *Board) foldOperands(r *sched.Reducer, g *tree.Group, dst mem.Addr, n, size int) error {
	for _, operand := range b.operands[:n] {
		b.count(operand, size, read)
		// A user's function would wait for each of another core's lines in turn.
		if r.Kernel == nil && uint(operand-b.block.Addr) < uint(b.block.Size) {
			shmem.Prefetch(operand, size)
		}
	}
	b.count(dst, size, write)
	return fold(r, dst, b.operands[:n], g.Merges, size)
}

// fold leaves in dst the combination of size bytes of each operand, bracketed as merges says; see
// tree.Merges. There may be fewer operands than merges, and dst may be one of them.
func fold(r *sched.Reducer, dst mem.Addr, operands []mem.Addr, merges []uint8, size int) (err error) {
	switch {
	case size == 0:
		return nil
	case len(operands) == 1:
		mem.Copy(dst, operands[0], size)
		return nil
	case len(operands) == 2:
		return r.Fold(dst, operands[0], operands[1], size)
	}
	tile := size
	if r.Streams() {
		tile = min(size, foldTile)
	}
	scratchSize := (tree.Height(len(merges)) + 1) * tile
	scratch := r.Arena.Alloc(scratchSize)
	if scratch == 0 {
		return sched.NoScratch(scratchSize)
	}
	for at := 0; at < size && err == nil; at += tile {
		err = foldPart(r, dst, scratch, operands, merges, at, min(tile, size-at))
	}
	r.Arena.Free(scratch, scratchSize)
	return err
}

// foldPart is fold for size bytes from offset at. It evaluates the brackets on a stack, each entry of which
// has a place in the scratch memory. A result overwrites its right operand, as a user's function does anyway,
// so the two entries swap their places.
func foldPart(r *sched.Reducer, dst, scratch mem.Addr, operands []mem.Addr, merges []uint8, at, size int) error {
	var stack, places [foldDepth]mem.Addr
	for i := range places {
		places[i] = scratch.Add(i * size)
	}
	top := -1
	for i, operand := range operands {
		top++
		stack[top] = operand.Add(at)
		last := i == len(operands)-1
		for left := int(merges[i]); top > 0 && (left > 0 || last); left-- {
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
