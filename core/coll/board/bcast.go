package board

import (
	"gompi/core/datatype"
	"gompi/core/sched"
	"gompi/internal/mem"
)

// Bcast copies the root's buffer to every other rank's. The root posts it a chunk at a time, as a stream, and the
// leader of each group posts every chunk again for the ranks that it leads. So the data enters each socket, NUMA
// node and cache once, and its chunks move through all levels at the same time.
//
// Cost: L rounds for L levels, and one more for each further chunk. A leader copies the data twice, and others once.
func (b *Board) Bcast(data datatype.Buffer, root int) error {
	if b.me == root {
		return b.stream(&stream{send: sched.EqualBlocks(data), toChildren: true})
	}
	v := b.machine
	led := b.levelsLed(v, root)
	parent := v.Leader(v.path[led+1].Group, root)
	if len(v.path[led].Ranks) == 1 {
		return b.stream(&stream{recv: sched.EqualBlocks(data), lo: parent, hi: parent + 1, exact: true})
	}
	b.begin(anySize, 0, false)
	b.readByNeighbors(v, led, root)
	total, err := b.forward(data, parent)
	if err = b.end(err); err == nil && total != data.Size() {
		return sched.Mismatch(total, data.Size(), root)
	}
	return err
}

// forward receives a broadcast and passes it on, all of it, even if this rank's own buffer is too short. It
// returns the size that the root gave.
func (b *Board) forward(buffer datatype.Buffer, parent int) (total int, err error) {
	source, err := b.read(parent, 0)
	if err != nil {
		return 0, err
	}
	b.posting = source.total
	prefault(buffer, source.total)
	chunks := sched.Slicing{Size: source.total, Width: b.Chunk}
	for chunk := 0; chunks.Has(chunk); chunk++ {
		offset, size := chunks.Bounds(chunk)
		within := offset // the root may have made a single post, which says where its whole buffer is
		if !source.mapped {
			source, err = b.read(parent, chunk)
			within = 0
		}
		var from, to mem.Addr
		if err == nil {
			to, err = b.reserve(chunk, size)
		}
		if err == nil {
			from, err = b.attach(parent, source, within, size)
		}
		if err != nil {
			return 0, err
		}
		b.copyOut(to, from, size, 0)
		b.publish(chunk, post{data: to, total: chunks.Size})
		b.unpack(buffer, offset, to, size)
		b.finish(chunk)
	}
	return chunks.Size, nil
}
