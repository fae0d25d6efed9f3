package board

import (
	"gompi/core/sched"
	"gompi/internal/mem"
)

// allreduceInline is reduceWhole for a built-in operation on a vector that fits a cell, such as the
// dot products of a solver. It posts and reads the same, in half the instructions. The reducer is
// a copy, because a reduction that is planned during the wait replaces the team's.
//
// Cost: 1 round, in which a rank writes one cache line and reads n-1.
func (b *Board) AllreduceInline(r sched.Reducer, out, in mem.Addr, size int) error {
	b.begin(size, true)
	data := b.reserve(0, size)
	mem.CopySmall(data, in, size)
	b.publish(0, post{data: data, total: size})
	err := b.readOperands(0, len(b.slots), size)
	if err == nil {
		b.operands.At[b.me] = in
		err = b.fold(&r, out, len(b.slots), size)
	}
	b.finish(lastChunk)
	return err
}
