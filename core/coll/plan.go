package coll

import (
	"gompi/core/datatype"
	"gompi/core/sched"
	"gompi/internal/mem"
)

// A plan is a schedule that is being written. Each algorithm is a method that adds its steps, and ends with an Await
// if it has left a send or a receive under way. No data moves until the schedule runs, so an algorithm must not look
// into any buffer.
type plan struct {
	*sched.Schedule
	team *Team // among whose ranks the steps run

	// This is scratch memory that the steps of one algorithm after another may use; see borrow.
	temporary     mem.Addr
	temporarySize int
}

func (t *Team) plan() plan {
	return plan{Schedule: t.pool.schedules.New(&t.channel, &t.sequence), team: t.located()}
}

// run carries out a schedule at once, unless planning it has failed.
func run(s *sched.Schedule, err error) error {
	if err != nil {
		return err
	}
	return s.Run()
}

// within makes the following steps of an inter team's plan run among the ranks of this side.
func (p *plan) within() {
	p.team = p.team.local.located()
	ch := p.team.channel
	ch.Context = ch.Context.Derive(saltWithin) // the side's own collectives count separately
	p.Detour(&ch)
}

// across undoes within, so that the following steps address the other side again.
func (p *plan) across(both *Team) {
	p.team = both
	p.Rejoin()
}

// borrow returns scratch memory for the steps up to the next borrow.
func (p *plan) borrow(size int) mem.Addr {
	if size > p.temporarySize {
		p.temporary, p.temporarySize = p.Scratch(size), size
	}
	return p.temporary
}

// ints returns n zeros in scratch memory, for the planning itself. If there is no memory it returns nil, and Built fails.
func (p *plan) ints(n int) []int {
	addr := p.Scratch(n * mem.SizeOf[int]())
	if addr == 0 {
		return nil
	}
	values := mem.Slice[int](addr, n)
	clear(values)
	return values
}

// staging returns room for b's data with no gaps, which is b's own memory if that has none.
func (p *plan) staging(b datatype.Buffer) mem.Addr {
	if addr, ok := b.Contiguous(); ok {
		return addr
	}
	return p.Scratch(b.Size())
}

// packed is staging for an input. It adds the step that copies the data there, if one is needed.
func (p *plan) packed(b datatype.Buffer) mem.Addr {
	addr := p.staging(b)
	if _, ok := b.Contiguous(); !ok {
		p.Copy(datatype.Bytes(addr, b.Size()), b)
	}
	return addr
}

// unpack adds the step that copies packed data to b, unless it is there already.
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

// packedBlocks is packed for n blocks.
func (p *plan) packedBlocks(b *Blocks, n int) mem.Addr {
	if !b.Varying() {
		return p.packed(b.First(n))
	}
	data := p.stagingBlocks(b, n)
	for i, at := 0, data; i < n; i++ {
		block := b.Block(i)
		p.Copy(datatype.Bytes(at, block.Size()), block)
		at = at.Add(block.Size())
	}
	return data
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

// move adds a step that copies packed data.
func (p *plan) move(dst, src mem.Addr, size int) {
	p.Copy(datatype.Bytes(dst, size), datatype.Bytes(src, size))
}
