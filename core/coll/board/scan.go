package board

import "gompi/core/sched"

// Scan leaves in v.Recv the combination of the vectors of the ranks below limit, which is this rank or the next.
//
// It follows the tree that keeps ranks in order. A rank first combines the vectors of its group of level 1, up
// to its limit. At each higher level it puts in front of that the totals of the children to the left of its own.
// A rank whose prefix ends with the last rank of a group has thereby computed that group's total, and posts it.
// Data flows only from lower ranks to higher ones, so the chunks of a long vector move through all levels at once.
//
// Cost: L rounds for L levels. At each level a rank reads one vector from each child to the left of its own.
func (b *Board) Scan(v *sched.Vector, limit int) error {
	r := reduction{Reducer: &v.Reducer, view: b.ordered}
	b.begin(v.Size, v.Size*r.top, false)
	err := r.prepare(v)
	if err == nil {
		err = b.scanChunks(&r, chunksOf(v, r.chunk), limit)
	}
	r.conclude(v, err == nil && limit > 0)
	return b.end(err)
}

func (b *Board) scanChunks(r *reduction, chunks sched.Slicing, limit int) error {
	needed, ahead := b.me < len(b.slots)-1, b.ahead(r.view) // nobody needs the vector of the last rank
	for chunk, posted := 0, 0; chunks.Has(chunk); chunk++ {
		for ; needed && posted <= chunk+ahead && chunks.Has(posted); posted++ {
			offset, size := chunks.Bounds(posted)
			if err := b.postCopy(posted*r.top, r.in.Add(offset), size); err != nil {
				return err
			}
		}
		if limit > 0 {
			offset, size := chunks.Bounds(chunk)
			if err := b.scanChunk(r, limit, chunk*r.top, offset, size); err != nil {
				return err
			}
		}
		if chunks.Has(chunk + 1) {
			b.finish(chunk*r.top + r.top - 1)
		}
	}
	return nil
}

// scanChunk computes one chunk of the prefix. The total of a group at some level is in post first+level.
func (b *Board) scanChunk(r *reduction, limit, first, offset, size int) error {
	path, prefix, out := r.path, r.in.Add(offset), r.out.Add(offset)
	shift := b.me + 1 - limit // a group's total is posted by its last rank, or in an exclusive scan by the next
	if shift == 1 {
		p, err := b.read(b.me-1, first)
		if err != nil {
			return err
		}
		path, prefix = b.previous, p.data
	}
	for level := 1; level <= r.top; level++ {
		g := &path[level]
		for i := range g.Child {
			writer := g.Children[i+1].Ranks[0] - 1
			if level > 1 {
				writer += shift
			}
			p, err := b.read(writer, first+level-1)
			if err != nil {
				return err
			}
			b.operands[i] = p.data
		}
		b.operands[g.Child] = prefix
		err := b.foldOperands(r.Reducer, g.Group, out, g.Child+1, size)
		if prefix = out; err == nil && limit == g.Ranks[0]+len(g.Ranks) && limit < len(b.slots) {
			err = b.postCopy(first+level, out, size)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
