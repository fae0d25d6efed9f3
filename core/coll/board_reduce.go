package coll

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

// reduceOnBoard serves reduce and allreduce.
func (t *Team) reduceOnBoard(v *vector, root int) error {
	if t.triesMapped(v) {
		if over, err := t.board.reduceMapped(t.mappedReduction(v, root), &v.Reducer); over {
			return err
		}
	}
	mutual := root == everyRank
	role := foldRole{limit: t.size, posts: root != t.Rank(), gets: mutual || root == t.Rank(), mutual: mutual}
	if role.sliced = t.slicesOnBoard(v); !role.gets && !role.sliced {
		role.limit = 0
	}
	return t.board.reduceStaged(v, role)
}

// reduceStaged packs a vector with gaps into scratch memory for the time of the reduction.
func (b *board) reduceStaged(v *vector, role foldRole) error {
	if in, ok := v.send.Contiguous(); ok {
		out, _ := v.recv.Contiguous()
		return b.reduce(v, role, out, in)
	}
	data := v.Arena.Alloc(v.size)
	if data == 0 {
		return sched.NoScratch(v.size)
	}
	v.send.Pack(data, v.size)
	err := b.reduce(v, role, data, data)
	if role.gets && err == nil {
		v.recv.Unpack(data, v.size)
	}
	v.Arena.Free(data, v.size)
	return err
}

func (b *board) reduce(v *vector, role foldRole, out, in mem.Addr) (err error) {
	if role.sliced {
		err = b.reduceSliced(v, role, out, in)
	} else {
		err = b.reduceWhole(v, role, out, in)
	}
	b.finish(lastChunk)
	return err
}
