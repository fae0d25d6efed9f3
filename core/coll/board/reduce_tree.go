package board

import (
	"gompi/core/sched"
	"gompi/internal/mem"
)

// This file reduces whole vectors along the tree. It serves barriers, short vectors, and teams of two.
//
// Going up, every rank posts its vector, and the leader of each group combines its children's posts. In a
// reduce, the root leads every group that it is in, and so ends up with the result. In an allreduce, the
// leaders of the top group's children all combine each other's posts, and then pass the result back down.
// So in a tree of one group, each rank posts once and reads every other rank's post.
//
// With L levels, the posts for a chunk are numbered 0 to L-1 on the way up, by the level of the group whose
// partial result they hold, and L to 2L-2 on the way down.
//
// Cost: 2L-1 rounds for an allreduce and L for a reduce. At each level that it leads, a rank reads one
// vector from each child, and on the way down each child reads one from it.

// Barrier returns when every rank has called it. It is an allreduce of nothing, which in one group needs only the posts.
func (b *Board) Barrier() error {
	if b.machine.top > 1 {
		return b.AllreduceInline(nil, 0, 0, 0)
	}
	b.begin(0, 0, true)
	data, err := b.reserve(0, 0)
	if err == nil {
		b.publish(0, post{data: data})
	}
	for rank := 0; rank < len(b.slots) && err == nil; rank++ {
		if rank != b.me {
			_, err = b.read(rank, 0)
		}
	}
	return b.end(err)
}

// AllreduceInline is the fast path of ReduceTree, for a built-in operation on up to InlineSize contiguous
// bytes, such as the dot products of a solver. It makes the same posts.
func (b *Board) AllreduceInline(reducer *sched.Reducer, out, in mem.Addr, size int) error {
	b.begin(size, size, true)
	// A composite literal would be built aside and then copied, with loads that wait for all earlier stores.
	var r reduction
	r.Reducer, r.view, r.in, r.out, r.root = reducer, b.machine, in, out, sched.EveryRank
	if r.top > 1 {
		return b.end(b.reduceWhole(&r, size))
	}
	err := b.postCopy(0, in, size)
	if err == nil {
		err = b.combineChildren(&r, 1, 0, out, in, size)
	}
	return b.end(err)
}

// reduceWhole is reduceChunks for a vector of one chunk.
func (b *Board) reduceWhole(r *reduction, size int) error {
	led := b.levelsLed(r.view, r.root)
	b.readByNeighbors(r.view, led+1, r.root)
	if err := b.postInput(r, led, 0, 0, size); err != nil {
		return err
	}
	return b.reduceChunk(r, led, 0, 0, size)
}

// ReduceTree leaves the combination of all ranks' vectors at the root, which may be sched.EveryRank.
func (b *Board) ReduceTree(v *sched.Vector, root int) error {
	r := reduction{Reducer: &v.Reducer, view: b.viewFor(&v.Reducer), root: root}
	b.begin(v.Size, v.Size*r.top, root == sched.EveryRank)
	err := r.prepare(v)
	if err == nil {
		err = b.reduceChunks(&r, chunksOf(v, r.chunk))
	}
	r.conclude(v, err == nil && r.gets(b.me))
	return b.end(err)
}

func (b *Board) reduceChunks(r *reduction, chunks sched.Slicing) error {
	led, posts, ahead := b.levelsLed(r.view, r.root), 2*r.top-1, b.ahead(r.view)
	b.readByNeighbors(r.view, led+1, r.root)
	if led == 0 && !r.gets(b.me) && chunks.Has(1) {
		b.finish(allRead) // this rank only posts, so nobody need wait for it to read
	}
	for chunk, posted := 0, 0; chunks.Has(chunk); chunk++ {
		for ; posted <= chunk+ahead && chunks.Has(posted); posted++ {
			offset, size := chunks.Bounds(posted)
			if err := b.postInput(r, led, posted*posts, offset, size); err != nil {
				return err
			}
		}
		if led == 0 && !r.gets(b.me) {
			continue
		}
		offset, size := chunks.Bounds(chunk)
		if err := b.reduceChunk(r, led, chunk*posts, offset, size); err != nil {
			return err
		}
		if chunks.Has(chunk + 1) {
			b.finish(chunk*posts + posts - 1)
		}
	}
	return nil
}

// ahead returns how many chunks of its input a rank posts beyond the one that it is combining. In a deeper
// tree it is none, since a rank must make its posts in the order of their numbers.
func (b *Board) ahead(v *view) int {
	if v.top > 1 {
		return 0
	}
	return b.Ahead
}

// levelsLed returns the highest level at which this rank leads its group. It leads all those below too.
// With no root, the top group needs no leader.
func (b *Board) levelsLed(v *view, root int) (led int) {
	highest := v.top
	if root == sched.EveryRank {
		highest--
	}
	for led < highest && v.Leader(v.path[led+1].Group, root) == b.me {
		led++
	}
	return led
}

// readByNeighbors names as readers the leaders of the children of this rank's groups, up to a level. In a tree of one
// group those are all ranks, which need not be named.
func (b *Board) readByNeighbors(v *view, highest, root int) {
	for level := 1; level <= min(highest, v.top) && v.top > 1; level++ {
		for i := range v.path[level].Children {
			b.readBy(v.Leader(&v.path[level].Children[i], root))
		}
	}
}

// postInput posts a chunk of this rank's own vector. A leader is the only one to need its own, so it just
// makes the empty post 0 that begin asks for.
func (b *Board) postInput(r *reduction, led, number, offset, size int) error {
	if led > 0 {
		if size = 0; number > 0 {
			return nil
		}
	}
	return b.postCopy(number, r.in.Add(offset), size)
}

// reduceChunk takes one chunk up the tree, and down again if every rank gets it. Its posts start at first.
func (b *Board) reduceChunk(r *reduction, led, first, offset, size int) (err error) {
	partial, out := r.in.Add(offset), r.out.Add(offset)
	if led > 0 {
		// The root collects its partial results where the final one belongs, and other leaders in their post.
		sum := out
		if led < r.top {
			sum, err = b.reserve(first+led, size)
		}
		for level := 1; level <= led && err == nil; level++ {
			err = b.combineChildren(r, level, first, sum, partial, size)
			partial = sum
		}
		if err != nil || led == r.top {
			return err
		}
		b.publish(first+led, post{data: sum, total: b.size})
	}
	if r.root != sched.EveryRank {
		return nil
	}

	last := first + 2*r.top - 1 // the group at a level gets the result in post last-level
	if led == r.top-1 {
		err = b.combineChildren(r, r.top, first, out, partial, size)
	} else {
		var result post
		if result, err = b.read(r.path[led+1].Ranks[0], last-(led+1)); err == nil {
			b.copyOut(out, result.data, size, b.size)
		}
	}
	for level := led; level > 0 && err == nil; level-- {
		err = b.postCopy(last-level, out, size)
	}
	return err
}

// combineChildren leaves in dst the combination of the partial results of the children of this rank's group
// at a level. That of its own child is at mine.
func (b *Board) combineChildren(r *reduction, level, first int, dst, mine mem.Addr, size int) error {
	g := &r.path[level]
	for i := range g.Children {
		if b.operands[i] = mine; i != g.Child {
			p, err := b.read(r.Leader(&g.Children[i], r.root), first+level-1)
			if err != nil {
				return err
			}
			b.operands[i] = p.data
		}
	}
	if size == 0 {
		return nil
	}
	return b.foldOperands(r.Reducer, g.Group, dst, len(g.Children), size)
}
