package board

import (
	"gompi/core/datatype"
	"gompi/core/sched"
	"gompi/internal/mem"
	"gompi/shmem"
)

// The collectives that only move data are all one algorithm on a board: some ranks post their data
// a chunk at a time, while some read the chunks of others. Readers go by the size that the writer
// states, so ranks that disagree on it get an error and stay in step.
//
// Cost: 1 round for each chunk, pipelined. Data is copied in once, and out once by each reader. Long
// data in a buffer that the readers can map is not copied in: its writer posts where it is, and waits
// until they have read it.

// A stream is one rank's part in such a collective.
type stream struct {
	send *sched.Blocks // nil if it posts nothing
	recv *sched.Blocks
	// personal says that a writer has a block for each reader, and each chunk a piece of every one.
	// Otherwise send's first block is for all.
	personal bool
	lo, hi   int // the ranks that it reads from, but for itself; recv's first block is lo's
	exact    bool
	reader   int // of a gather, plus 1; otherwise all ranks read
}

func (s *stream) mutual() bool { return s.send != nil && s.recv != nil }

func (b *Board) Bcast(data datatype.Buffer, root int) error {
	if b.me == root {
		return b.stream(&stream{send: sched.EqualBlocks(data)})
	}
	return b.stream(&stream{recv: sched.EqualBlocks(data), lo: root, hi: root + 1, exact: true})
}

func (b *Board) Gather(send datatype.Buffer, recv *sched.Blocks, root int) (err error) {
	if b.me != root {
		return b.stream(&stream{send: sched.EqualBlocks(send), reader: root + 1})
	}
	err = copyOwn(recv.Block(root), send, root)
	return sched.FirstError(err, b.stream(&stream{recv: recv, hi: len(b.slots)}))
}

func (b *Board) Scatter(send *sched.Blocks, recv datatype.Buffer, root int) error {
	if b.me != root {
		return b.stream(&stream{recv: sched.EqualBlocks(recv), personal: true, lo: root, hi: root + 1})
	}
	err := b.stream(&stream{send: send, personal: true})
	return sched.FirstError(err, copyOwn(recv, send.Block(root), root))
}

func (b *Board) Allgather(send datatype.Buffer, recv *sched.Blocks) error {
	err := b.stream(&stream{send: sched.EqualBlocks(send), recv: recv, hi: len(b.slots)})
	return sched.FirstError(err, copyOwn(recv.Block(b.me), send, b.me))
}

// Alltoall works in place too, since a piece is posted before the one that replaces it is read.
func (b *Board) Alltoall(send, recv *sched.Blocks) error {
	err := b.stream(&stream{send: send, recv: recv, personal: true, hi: len(b.slots)})
	return sched.FirstError(err, copyOwn(recv.Block(b.me), send.Block(b.me), b.me))
}

func copyOwn(dst, src datatype.Buffer, rank int) error {
	if dst == src {
		return nil
	}
	return sched.CopyBlock(dst, src, rank)
}

func (b *Board) stream(s *stream) (err error) {
	pieces, piece := 1, b.Chunk
	if s.personal {
		pieces = len(b.slots) - 1
		piece = b.Chunk / pieces &^ (mem.CacheLine - 1)
	}
	total := -1 // so that not even an empty chunk is due
	if s.send != nil {
		total = s.send.Bytes(0, 1)
	}
	b.begin(total*pieces, s.mutual())
	posted := 0
	shared, size := b.postLocation(s, total)
	if size > 0 {
		total = -1
	}
	for chunk, more := 0, s.lo < s.hi; more; chunk++ {
		for ; posted <= chunk+b.Ahead && due(posted, piece, total); posted++ {
			b.postPieces(s, posted, sched.Slicing{Size: total, Width: piece})
		}
		more = false
		for k := s.hi - s.lo; k > 0; k-- {
			// Each rank starts with another writer.
			rank := s.lo + k + b.me
			for rank >= s.hi {
				rank -= s.hi - s.lo
			}
			if rank != b.me && (chunk == 0 || due(chunk, piece, b.totals[rank])) {
				err = sched.FirstError(err, b.readPiece(s, rank, chunk, piece))
				more = more || due(chunk+1, piece, b.totals[rank])
			}
		}
		if more {
			b.finish(chunk)
		}
	}
	b.finish(lastChunk)
	for ; due(posted, piece, total); posted++ {
		b.postPieces(s, posted, sched.Slicing{Size: total, Width: piece})
	}
	if size > 0 {
		if s.reader > 0 {
			b.awaitReader(s.reader-1, b.call+lastChunk)
		} else {
			b.awaitDone(b.call + lastChunk)
		}
		b.space.Unshare(shared, size, shmem.Read)
	}
	return err
}

// postLocation lets the readers map blocks of total bytes each, if it pays and they can. It returns
// what it has shared.
func (b *Board) postLocation(s *stream, total int) (mem.Addr, int) {
	blocks, copied := 1, b.Copied
	if s.personal {
		blocks = len(b.slots)
	}
	if s.mutual() {
		copied = b.MutualCopied
	}
	if total*max(blocks-1, 1) <= copied || s.send == s.recv {
		return 0, 0
	}
	data, contiguous := s.send.First(blocks).Contiguous()
	if !contiguous {
		return 0, 0
	}
	location, shared := b.space.Share(data, total*blocks, shmem.Read)
	if !shared {
		return 0, 0
	}
	cell := b.reserve(0, mem.SizeOf[shmem.Location]())
	*mem.At[shmem.Location](cell) = location
	b.publish(0, post{data: cell, total: total, mapped: true})
	return data, total * blocks
}

// due reports whether total bytes reach into a chunk. Even none make a first one.
func due(chunk, width, total int) bool { return chunk*width < total || chunk == 0 && total == 0 }

func (b *Board) postPieces(s *stream, chunk int, pieces sched.Slicing) {
	offset, size := pieces.Bounds(chunk)
	var data mem.Addr
	if s.personal {
		room := size * (len(b.slots) - 1)
		if b.inExchange(pieces.Size) {
			room = 0
		}
		data = b.reserve(chunk, room)
		for rank := range b.slots {
			if rank != b.me {
				b.packPart(b.pieceFor(rank, b.me, post{data: data, total: pieces.Size}, offset, size), s.send.Block(rank), offset, size)
			}
		}
	} else {
		data = b.reserve(chunk, size)
		b.packPart(data, s.send.First(1), offset, size)
	}
	b.publish(chunk, post{data: data, total: pieces.Size})
}

func (b *Board) readPiece(s *stream, rank, chunk, piece int) error {
	p, block := b.read(rank, chunk), s.recv.Block(rank-s.lo)
	if b.paired && b.exchange.suit(p.total) {
		b.exchange.note(p.total)
	}
	room := block.Size()
	if chunk == 0 {
		prefault(block, min(room, p.total))
	}
	if p.mapped {
		b.totals[rank] = 0 // there are no more chunks
		if !b.readMapped(s, p, block) {
			return errUnmapped(rank)
		}
	} else {
		b.totals[rank] = p.total
		offset, size := sched.Slicing{Size: p.total, Width: piece}.Bounds(chunk)
		if s.personal {
			p.data = b.pieceFor(b.me, rank, p, offset, size)
		}
		if size = min(size, room-offset); size > 0 {
			unpackPart(block, offset, p.data, size)
		}
	}
	if chunk == 0 && (p.total > room || p.total < room && s.exact) {
		return sched.Mismatch(p.total, room, rank)
	}
	return nil
}

// readMapped fills a block from a writer's own buffer, and reports whether it could map that.
func (b *Board) readMapped(s *stream, p post, block datatype.Buffer) bool {
	location, size := *mem.At[shmem.Location](p.data), min(p.total, block.Size())
	if s.personal {
		location = location.Add(b.me * p.total)
	}
	data, mapped := b.space.Attach(location, size)
	if mapped && size > 0 {
		unpackPart(block, 0, data, size)
	}
	return mapped
}

func prefault(b datatype.Buffer, size int) {
	if size >= shmem.LeastPrefault {
		if addr, ok := b.Contiguous(); ok {
			shmem.Prefault(addr, size)
		}
	}
}

// pieceFor returns where a writer's post has size bytes of a reader's block, from offset on.
func (b *Board) pieceFor(reader, writer int, p post, offset, size int) mem.Addr {
	if b.inExchange(p.total) {
		return b.exchange.buffer(writer, reader, p.total).Add(offset)
	}
	return p.data.Add(size * placeAmongOthers(reader, writer))
}

// placeAmongOthers numbers the ranks other than a writer.
func placeAmongOthers(rank, writer int) int {
	if rank > writer {
		return rank - 1
	}
	return rank
}

func (b *Board) packPart(dst mem.Addr, src datatype.Buffer, offset, size int) {
	if addr, ok := src.Contiguous(); ok {
		b.write(dst, addr.Add(offset), size)
		return
	}
	var c datatype.Cursor
	c.Reset(src)
	c.Seek(offset)
	c.Pack(dst, size)
}

func unpackPart(dst datatype.Buffer, offset int, src mem.Addr, size int) {
	if addr, ok := dst.Contiguous(); ok {
		shmem.CopyPart(addr.Add(offset), src, size, dst.Size(), 0)
		return
	}
	var c datatype.Cursor
	c.Reset(dst)
	c.Seek(offset)
	c.Unpack(src, size)
}
