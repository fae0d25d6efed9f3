package coll

import (
	"gompi/core/datatype"
	"gompi/core/sched"
	"gompi/internal/mem"
)

// A plan is a schedule that is being written. Each algorithm is a method that adds its steps, and
// leaves no transfer under way.
type plan struct {
	*sched.Schedule
	team *Team // among whose ranks the steps run

	// Scratch memory that any algorithm may use for its own steps.
	spare     mem.Addr
	spareSize int
}

func (t *Team) plan() plan {
	return plan{Schedule: t.pool.schedules.New(&t.channel, &t.sequence), team: t.surveyed()}
}

// run runs what a plan gave.
func run(s *sched.Schedule, err error) error {
	if err != nil {
		return err
	}
	return s.Run()
}

// within turns an inter team's plan to the ranks of this side, until across.
func (p *plan) within() {
	p.team = p.team.local.surveyed()
	ch := p.team.channel
	ch.Context = ch.Context.Derive(saltWithin) // the side's own collectives count separately
	p.Detour(&ch)
}

// across turns the plan back to the other side of its inter team.
func (p *plan) across(both *Team) {
	p.team = both
	p.Rejoin()
}

// borrow returns scratch memory that lasts until the next borrow.
func (p *plan) borrow(size int) mem.Addr {
	if size > p.spareSize {
		p.spare, p.spareSize = p.Scratch(size), size
	}
	return p.spare
}

// staging returns a place for b's data in one piece: b's own memory if that will do.
func (p *plan) staging(b datatype.Buffer) mem.Addr {
	if addr, ok := b.Contiguous(); ok {
		return addr
	}
	return p.Scratch(b.Size())
}

// packed returns where b's data will be in one piece.
func (p *plan) packed(b datatype.Buffer) mem.Addr {
	addr := p.staging(b)
	if _, ok := b.Contiguous(); !ok {
		p.Copy(datatype.Bytes(addr, b.Size()), b)
	}
	return addr
}

// unpack copies data to b, unless it is there already.
func (p *plan) unpack(b datatype.Buffer, data mem.Addr) {
	if addr, ok := b.Contiguous(); !ok || addr != data {
		p.Copy(b, datatype.Bytes(data, b.Size()))
	}
}

// stagingBlocks is staging for n blocks, in the order of their ranks.
func (p *plan) stagingBlocks(b *Blocks, n int) mem.Addr {
	if b.Varying() {
		return p.Scratch(b.Bytes(0, n))
	}
	return p.staging(b.First(n))
}

// unpackBlocks is unpack for n blocks.
func (p *plan) unpackBlocks(b *Blocks, n int, data mem.Addr) {
	if !b.Varying() {
		p.unpack(b.First(n), data)
		return
	}
	for i := range n {
		block := b.Block(i)
		p.unpack(block, data)
		data = data.Add(block.Size())
	}
}

// move copies packed data.
func (p *plan) move(dst, src mem.Addr, size int) {
	p.Copy(datatype.Bytes(dst, size), datatype.Bytes(src, size))
}
