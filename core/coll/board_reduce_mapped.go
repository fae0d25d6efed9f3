package coll

import (
	"gompi/core/sched"
	"gompi/internal/mem"
)

// reduceMapped tries the mapped reduction of mapped.go. It reports whether the reduction is over, as it is after an error.
func (b *board) reduceMapped(m mappedReduction, r *sched.Reducer) (over bool, err error) {
	size := mem.SizeOf[sharedVectors]()
	m.share(b.space)
	b.begin(size, m.root == everyRank)
	data := b.reserve(0, size)
	*mem.At[sharedVectors](data) = m.own
	b.publish(0, post{data: data, total: m.size})
	if err = b.readOperands(0, len(b.seats), m.size); err == nil {
		b.operands.at[b.me] = data
		for rank, posted := range b.operands.at {
			b.vectors[rank] = *mem.At[sharedVectors](posted)
		}
		over = m.possible(b.vectors)
	}
	if over {
		// A second post tells the others that this rank has done its part, or could not.
		err = m.reduceSlice(b.space, r, &b.operands, b.vectors)
		b.publish(1, post{data: b.reserve(1, 0), total: failure(err)})
		for rank := range b.seats {
			if b.read(rank, 1).total != 0 {
				err = firstOf(err, errPartFailed(rank))
			}
		}
		m.collect(b.space, r, len(b.seats))
	}
	b.finish(lastChunk)
	m.unshare(b.space)
	return over || err != nil, err
}
