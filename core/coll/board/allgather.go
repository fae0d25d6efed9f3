package board

import (
	"gompi/core/datatype"
	"gompi/core/sched"
	"gompi/internal/mem"
)

// Allgather copies each rank's send to its block of every rank's recv. In a tree of one group it is a stream.
//
// In a deeper tree it is the way down of reduce_sliced.go. Each pass takes a piece of every rank's block, and
// treats the pieces as one vector, of which each rank has a slice of one piece in the top group. At each lower
// level, a rank collects the pieces of its slice and posts them for its group. So every byte enters a socket, a
// NUMA node or a cache once, and a rank reads one post for each child of the groups above it.
//
// Cost: L rounds for L levels, and one more for each further pass. Besides copying out all n blocks, a rank in
// a cache of m ranks relays about n/m.
func (b *Board) Allgather(send datatype.Buffer, recv *sched.Blocks) error {
	n := len(b.slots)
	if b.OneGroup() {
		err := b.stream(&stream{send: sched.EqualBlocks(send), recv: recv, hi: n})
		return sched.FirstError(err, b.copyOwn(recv.Block(b.me), send))
	}
	longest := recv.Bytes(0, 1)
	for rank := 1; rank < n && recv.Varying(); rank++ {
		longest = max(longest, recv.Bytes(rank, rank+1))
	}
	pieces := sched.Slicing{Size: longest, Width: max(min(longest, b.machine.piece), 1)}
	b.begin(recv.Bytes(0, n), longest*n, true)
	truncated := b.copyOwn(recv.Block(b.me), send)
	var err error
	for p := b.newPipeline(pieces.Count(), b.machine.top+1); err == nil && p.next(); {
		err = b.allgatherStage(recv, &p, pieces)
	}
	return sched.FirstError(b.end(err), truncated)
}

func (b *Board) allgatherStage(recv *sched.Blocks, p *pipeline, pieces sched.Slicing) (err error) {
	path, level := b.machine.path, b.machine.top-p.stage
	writers, offset, width := path[b.machine.top].Ranks, p.pass*pieces.Width, pieces.Width
	d := divide(len(writers)*width, width)
	lo, hi := d.slice(path[level].Index, len(path[level].Ranks))
	var data mem.Addr
	if level > 0 {
		if data, err = b.reserve(p.number(), hi-lo); err != nil {
			return err
		}
	}
	for at, i := lo, lo/width; at < hi; {
		var source mem.Addr
		end := hi
		if p.stage > 0 {
			if source, end, err = b.readSlice(path[level+1].Group, p.source(), d, at); err != nil {
				return err
			}
		}
		for ; at < min(end, hi); at, i, source = at+width, i+1, source.Add(width) {
			block := recv.Block(writers[i])
			switch size := min(block.Size()-offset, width); {
			case size <= 0:
			case p.stage == 0:
				b.pack(data, block, offset, size)
			case level > 0:
				b.copyOut(data.Add(at-lo), source, size, 0)
			case writers[i] != b.me:
				b.unpack(block, offset, source, size)
			}
		}
	}
	if level > 0 {
		b.readByChildren(path[level].Group, d, lo, hi)
		b.publish(p.number(), post{data: data, total: b.size})
	}
	return nil
}
