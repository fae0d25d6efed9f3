package coll

import (
	"gompi/core/sched"
	"gompi/internal/mem"
	"gompi/shmem"
)

// readOperands waits for a chunk of each other rank below limit, and notes where its data is.
//
// Every algorithm starts by posting its size and reading the others'. Whoever waits for a rank's
// later chunks has therefore seen any disagreement that makes that rank give up, and gives up too.
func (b *board) readOperands(chunk, limit, size int) error {
	for rank := range limit {
		if rank == b.me {
			continue
		}
		p := b.read(rank, chunk)
		if p.total != size {
			if b.swapping {
				b.intact = false // all give up, and disagree on which slots were used
			}
			return sched.Mismatch(p.total, size, rank)
		}
		b.operands.at[rank] = p.data
	}
	return nil
}

// fold leaves in dst the combination of size bytes of the first limit operands.
func (b *board) fold(r *sched.Reducer, dst mem.Addr, limit, size int) error {
	if r.Kernel == nil { // a user's function would wait for each line in turn
		for rank, operand := range b.operands.at[:limit] {
			if rank != b.me {
				shmem.Prefetch(operand, size)
			}
		}
	}
	return b.operands.fold(r, dst, limit, size)
}
