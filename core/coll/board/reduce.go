package board

import (
	"gompi/core/sched"
	"gompi/internal/mem"
)

// A foldRole is one rank's part in a reduction on a board.
type foldRole struct {
	limit  int  // it combines the vectors of the ranks below this one
	posts  bool // another rank needs its vector
	gets   bool // it keeps the result
	mutual bool // every rank does both
	sliced bool
}

// Reduce serves reduce and allreduce.
func (b *Board) Reduce(v *sched.Vector, root int, sliced bool) error {
	mutual := root == sched.EveryRank
	role := foldRole{limit: len(b.slots), posts: root != b.me, gets: mutual || root == b.me, mutual: mutual}
	if role.sliced = sliced; !role.gets && !role.sliced {
		role.limit = 0
	}
	return b.reduceStaged(v, role)
}

// Scan combines the vectors of the ranks below limit.
func (b *Board) Scan(v *sched.Vector, limit int) error {
	return b.reduceStaged(v, foldRole{limit: limit, posts: b.me < len(b.slots)-1, gets: limit > 0})
}

// reduceStaged packs a vector with gaps into scratch memory for the time of the reduction.
func (b *Board) reduceStaged(v *sched.Vector, role foldRole) error {
	if in, ok := v.Send.Contiguous(); ok {
		out, _ := v.Recv.Contiguous()
		return b.reduce(v, role, out, in)
	}
	data := v.Arena.Alloc(v.Size)
	if data == 0 {
		return sched.NoScratch(v.Size)
	}
	v.Send.Pack(data, v.Size)
	err := b.reduce(v, role, data, data)
	if role.gets && err == nil {
		v.Recv.Unpack(data, v.Size)
	}
	v.Arena.Free(data, v.Size)
	return err
}

func (b *Board) reduce(v *sched.Vector, role foldRole, out, in mem.Addr) (err error) {
	if role.sliced {
		err = b.reduceSliced(v, role, out, in)
	} else {
		err = b.reduceWhole(v, role, out, in)
	}
	b.finish(lastChunk)
	return err
}
