package board

import (
	"gompi/core/sched"
	"gompi/internal/mem"
	"gompi/shmem"
)

// This file reduces long vectors, with every rank doing an equal part of the work at every level of the tree. It
// is a reduce-scatter on the way up and an allgather on the way down, in a pipeline of 2L+1 stages for L levels.
//
//	stage 0           A rank posts its input, or only where that can be mapped.
//	stage l, to L     It combines its slice of its group of level l, from the partial results of the group's children.
//	stage 2L-l        It collects the result for its slice of level l, from the ranks of the group above.
//	stage 2L          It copies out the whole result, from the ranks of its group of level 1.
//
// In a reduce the root copies the result straight from the top group, and there are no further stages.
//
// Cost: 2L rounds, and one more for each further pass. A rank copies in one vector, combines one and copies one
// out. Each level above the first adds only a slice of the level below it. Between any two groups of equal
// size, no byte passes more than once in each direction.

// ReduceSliced is ReduceTree for long vectors. With lend, the ranks of a group read this one's input where it lies,
// if they can map it. That needs a built-in operation.
func (b *Board) ReduceSliced(v *sched.Vector, root int, lend bool) error {
	r := slicedReduction{reduction: reduction{Reducer: &v.Reducer, view: b.viewFor(&v.Reducer), root: root}}
	b.begin(v.Size, v.Size*r.top, root == sched.EveryRank)
	b.readBy(r.path[1].Ranks...)
	err := r.prepare(v)
	if err == nil && lend {
		r.location, b.lent = b.messages.Space.Share(r.in, v.Size, shmem.Read)
	}
	if err == nil {
		err = b.reducePasses(&r, chunksOf(v, r.pass))
	}
	if err == nil && b.lent && !r.gets(b.me) { // a rank that has the result knows that its input has been read
		err = b.awaitReturn()
	}
	if err = b.end(err); b.lent {
		b.messages.Space.Unshare(r.in, v.Size, shmem.Read)
	}
	r.conclude(v, err == nil && r.gets(b.me))
	return err
}

type slicedReduction struct {
	reduction
	location shmem.Location // of the input, if it is lent

	// These describe the current pass.
	division
	offset int // in the vectors
}

// own returns this rank's slice of the current pass, in its group at a level.
func (r *slicedReduction) own(level int) (lo, hi int) {
	return r.slice(r.path[level].Index, len(r.path[level].Ranks))
}

func (b *Board) reducePasses(r *slicedReduction, passes sched.Slicing) (err error) {
	unit, stages := r.Type.Size(), 2*r.top+1
	if mem.CacheLine%unit == 0 {
		unit = mem.CacheLine
	}
	if r.root != sched.EveryRank {
		stages = r.top + 2
	}
	cached := b.size * len(r.path[1].Ranks) / 2 // what each two ranks of this cache would hold of the results
	for p := b.newPipeline(passes.Count(), stages); err == nil && p.next(); {
		offset, size := passes.Bounds(p.pass)
		r.offset, r.division = offset, divide(size, unit)
		switch {
		case p.stage == 0:
			err = b.postSlices(r, p.number())
		case p.stage < stages-1:
			err = b.postOwnSlice(r, &p)
		case r.root == b.me:
			err = b.collect(r, r.top, p.source(), r.out.Add(offset), 0, size, cached)
		case r.root == sched.EveryRank: // postOwnSlice has delivered this rank's own slice
			lo, hi := r.own(1)
			if err = b.collect(r, 1, p.source(), r.out.Add(offset+hi), hi, size, cached); err == nil {
				err = b.collect(r, 1, p.source(), r.out.Add(offset), 0, lo, cached)
			}
		}
	}
	return err
}

// postSlices posts one pass of this rank's input, without the slice that it combines itself.
func (b *Board) postSlices(r *slicedReduction, number int) error {
	if b.lent {
		return b.postLocation(number, r.location.Add(r.offset), b.size)
	}
	lo, hi := r.own(1)
	data, err := b.reserve(number, r.size-(hi-lo))
	if err == nil {
		b.copyIn(data, r.in.Add(r.offset), lo)
		b.copyIn(data.Add(lo), r.in.Add(r.offset+hi), r.size-hi)
		b.publish(number, post{data: data, total: b.size})
	}
	return err
}

// postOwnSlice does one of the stages between the first and the last.
func (b *Board) postOwnSlice(r *slicedReduction, p *pipeline) error {
	level := min(p.stage, 2*r.top-p.stage)
	lo, hi := r.own(level)
	if lo == hi {
		return nil
	}
	data, err := b.reserve(p.number(), hi-lo)
	if err != nil {
		return err
	}
	dst := data
	if r.root == sched.EveryRank && p.stage == 2*r.top-1 { // this is a part of the final result
		dst = r.out.Add(r.offset + lo)
	}
	switch {
	case p.stage == 1:
		err = b.combineInputs(r, p.source(), dst, lo, hi)
	case p.stage <= r.top:
		err = b.combinePartials(r, level, p.source(), dst, lo, hi)
	default:
		err = b.collect(r, level+1, p.source(), dst, lo, hi, 0)
	}
	if err != nil {
		return err
	}
	if dst != data {
		b.copyIn(data, dst, hi-lo)
	}
	switch {
	case p.stage < r.top:
		b.readByOwners(r.path[level+1].Group, r.division, lo, hi)
	case r.root == sched.EveryRank:
		b.readByChildren(r.path[level].Group, r.division, lo, hi)
	default:
		b.readBy(r.root)
	}
	b.publish(p.number(), post{data: data, total: b.size})
	return nil
}

// combineInputs leaves in dst the combination of the bytes from lo up to hi of the inputs of this rank's group.
func (b *Board) combineInputs(r *slicedReduction, source int, dst mem.Addr, lo, hi int) error {
	g := &r.path[1]
	for _, rank := range g.Ranks { // all waits come first, since one could undo a mapping
		if _, err := b.read(rank, source); err != nil {
			return err
		}
	}
	for i, rank := range g.Ranks {
		if b.operands[i] = r.in.Add(r.offset + lo); rank == b.me {
			continue
		}
		p, err := b.read(rank, source)
		offset := lo
		if i < g.Index && !p.mapped { // the post lacks the writer's own slice
			theirLo, theirHi := r.slice(i, len(g.Ranks))
			offset -= theirHi - theirLo
		}
		if err == nil {
			b.operands[i], err = b.attach(rank, p, offset, hi-lo)
		}
		if err != nil {
			return err
		}
	}
	return b.foldOperands(r.Reducer, g.Group, dst, len(g.Ranks), hi-lo)
}

// combinePartials is combineInputs for a higher level. Each child has its partial result in slices, so if the
// children differ in size, the bytes may have to be combined in several runs.
func (b *Board) combinePartials(r *slicedReduction, level, source int, dst mem.Addr, lo, hi int) error {
	g := r.path[level].Group
	for at := lo; at < hi; {
		end := hi
		for i := range g.Children {
			data, sliceEnd, err := b.readSlice(&g.Children[i], source, r.division, at)
			if err != nil {
				return err
			}
			b.operands[i], end = data, min(end, sliceEnd)
		}
		if err := b.foldOperands(r.Reducer, g, dst.Add(at-lo), len(g.Children), end-at); err != nil {
			return err
		}
		at = end
	}
	return nil
}

// collect copies to dst the bytes from lo up to hi of the result, which this rank's group at a level has in slices.
// For total, see shmem.CopyPart.
func (b *Board) collect(r *slicedReduction, level, source int, dst mem.Addr, lo, hi, total int) error {
	for at := lo; at < hi; {
		data, end, err := b.readSlice(r.path[level].Group, source, r.division, at)
		if err != nil {
			return err
		}
		end = min(end, hi)
		b.copyOut(dst.Add(at-lo), data, end-at, total)
		at = end
	}
	return nil
}
