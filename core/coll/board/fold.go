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
	if n == 2 && size > 0 {
		return r.Fold(dst, b.operands[0], b.operands[1], size)
	}
	f, err := newFolder(r, g.Merges, n, size)
	if err == nil {
		err = f.fold(dst, b.operands[:n], size)
		f.free()
	}
	return err
}

// A folder combines several operands, bracketed as merges says; see tree.Merges. There may be fewer operands
// than merges. With a built-in operation it can work outside the engine lock.
type folder struct {
	*sched.Reducer
	merges      []uint8
	tile        int
	scratch     mem.Addr // for the partial results of a tile
	scratchSize int
}

// newFolder returns a folder for n operands of up to size bytes.
func newFolder(r *sched.Reducer, merges []uint8, n, size int) (folder, error) {
	f := folder{Reducer: r, merges: merges, tile: size}
	if n <= 2 || size == 0 {
		return f, nil
	}
	if r.Streams() {
		f.tile = min(size, foldTile)
	}
	f.scratchSize = (tree.Height(len(merges)) + 1) * f.tile
	if f.scratch = r.Arena.Alloc(f.scratchSize); f.scratch == 0 {
		return f, sched.NoScratch(f.scratchSize)
	}
	return f, nil
}

func (f *folder) free() {
	if f.scratch != 0 {
		f.Arena.Free(f.scratch, f.scratchSize)
	}
}

// fold leaves in dst, which may be one of the operands, the combination of size bytes of each.
func (f *folder) fold(dst mem.Addr, operands []mem.Addr, size int) (err error) {
	switch len(operands) {
	case 1:
		mem.Copy(dst, operands[0], size)
	case 2:
		err = f.Fold(dst, operands[0], operands[1], size)
	default:
		for at := 0; at < size && err == nil; at += f.tile {
			err = foldPart(f.Reducer, dst, f.scratch, operands, f.merges, at, min(f.tile, size-at))
		}
	}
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
