package board

import (
	"gompi/core/sched"
	"gompi/internal/mem"
)

// A reduction is one rank's arguments to a reduce, an allreduce or a scan. Its vectors have no gaps.
type reduction struct {
	*sched.Reducer
	*view
	in, out mem.Addr // which may be the same
	root    int      // or sched.EveryRank
}

func (r *reduction) gets(rank int) bool { return r.root == sched.EveryRank || r.root == rank }

// prepare fills in r's vectors. If the datatype has gaps, it packs the input into scratch memory, where the
// reduction then works in place.
func (r *reduction) prepare(v *sched.Vector) error {
	if in, ok := v.Send.Contiguous(); ok {
		r.in = in
		r.out, _ = v.Recv.Contiguous()
		return nil
	}
	if r.in = v.Arena.Alloc(v.Size); r.in == 0 {
		return sched.NoScratch(v.Size)
	}
	r.out = r.in
	v.Send.Pack(r.in, v.Size)
	return nil
}

// conclude undoes prepare, and delivers a packed result if there is one.
func (r *reduction) conclude(v *sched.Vector, hasResult bool) {
	if _, ok := v.Send.Contiguous(); ok || r.in == 0 {
		return
	}
	if hasResult {
		v.Recv.Unpack(r.out, v.Size)
	}
	v.Arena.Free(r.in, v.Size)
}

// chunksOf cuts a vector into chunks of whole items, of at most limit bytes.
func chunksOf(v *sched.Vector, limit int) sched.Slicing {
	if v.Size > limit {
		limit -= limit % v.Type.Size()
	}
	return sched.Slicing{Size: v.Size, Width: limit}
}

// CanReduce reports whether a vector fits a chunk, or can be cut into chunks.
func (b *Board) CanReduce(v *sched.Vector) bool {
	chunk := min(b.machine.chunk, b.ordered.chunk)
	return v.Size <= chunk || v.Chunkable() && v.Type.Size() <= chunk
}

// CanSlice reports whether a vector can be cut finely enough to give every rank a slice of each pass.
func (b *Board) CanSlice(v *sched.Vector) bool {
	return v.Chunkable() && v.Type.Size()*len(b.slots) <= b.viewFor(&v.Reducer).pass
}
