package board

import (
	"gompi/core/coll/tree"
	"gompi/internal/mem"
)

// A pipeline takes the passes of a long collective through a number of stages, with all stages at work at once.
// In step t, a rank does stage s of pass t-s, for every s. A stage reads only what the stage before it posted
// in the step before, so a rank seldom has to wait, and one that waits cannot be part of a cycle.
//
//	for p := b.newPipeline(passes, stages); p.next(); {
//		// do p.stage of p.pass: read the posts numbered p.source(), and make the post numbered p.number()
//	}
type pipeline struct {
	board          *Board
	passes, stages int
	pass, stage    int
}

func (b *Board) newPipeline(passes, stages int) pipeline {
	return pipeline{board: b, passes: passes, stages: stages, pass: 1, stage: -1}
}

// next moves on to the next piece of work, and reports whether there is any.
func (p *pipeline) next() bool {
	if p.pass > 0 && p.stage < p.stages-1 {
		p.pass, p.stage = p.pass-1, p.stage+1
		return true
	}
	step := p.pass + p.stage
	if step > 0 && p.passes > 1 {
		p.board.finish(step*p.stages - 1)
	}
	p.pass = min(step+1, p.passes-1)
	p.stage = step + 1 - p.pass
	return p.stage < p.stages
}

// number returns the number of the post that the current stage makes.
func (p *pipeline) number() int { return (p.pass+p.stage)*p.stages + p.stage }

// source returns the number of the posts that the previous stage made for the current pass.
func (p *pipeline) source() int { return p.number() - p.stages - 1 }

// A division deals out the bytes of one pass to the ranks of a group, as a contiguous slice for each, in the
// order of tree.Group.Ranks. Slices are whole units, and differ in size by at most one.
type division struct{ size, unit, units int }

func divide(size, unit int) division { return division{size, unit, (size + unit - 1) / unit} }

// slice returns where slice i of n starts and ends.
func (d division) slice(i, n int) (lo, hi int) {
	return i * d.units / n * d.unit, min((i+1)*d.units/n*d.unit, d.size)
}

// owner returns which of n slices holds the byte at an offset.
func (d division) owner(offset, n int) int { return ((offset/d.unit+1)*n - 1) / d.units }

// readSlice waits for the post in which a rank of a group has the byte at an offset in the pass. It returns the
// address of that byte, and the offset at which that rank's slice ends.
func (b *Board) readSlice(g *tree.Group, number int, d division, offset int) (data mem.Addr, end int, err error) {
	owner := d.owner(offset, len(g.Ranks))
	lo, hi := d.slice(owner, len(g.Ranks))
	p, err := b.read(g.Ranks[owner], number)
	return p.data.Add(offset - lo), hi, err
}

// readByOwners names as readers the ranks of a group whose slices overlap the bytes from lo up to hi.
func (b *Board) readByOwners(g *tree.Group, d division, lo, hi int) {
	b.readBy(g.Ranks[d.owner(lo, len(g.Ranks)) : d.owner(hi-1, len(g.Ranks))+1]...)
}

// readByChildren is readByOwners for each child of a group.
func (b *Board) readByChildren(g *tree.Group, d division, lo, hi int) {
	for i := range g.Children {
		b.readByOwners(&g.Children[i], d, lo, hi)
	}
}
