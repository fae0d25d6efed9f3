package board

import (
	"gompi/core/datatype"
	"gompi/core/sched"
	"gompi/internal/mem"
	"gompi/shmem"
)

// A stream is one rank's part in a collective whose data goes straight from writers to readers: some ranks post
// their data a chunk at a time, while some read the chunks of others. Readers go by the size that the writer
// states, so ranks that disagree on a size get an error and stay in step.
//
// Cost: 1 round for each chunk, pipelined. Data is copied in once, and out once by each reader. Long data in a
// buffer that the readers can map is not copied in: its writer posts where it is, and waits until they have read it.
type stream struct {
	send *sched.Blocks // nil if this rank posts nothing
	recv *sched.Blocks // nil if it reads nothing
	// personal says that a writer has a block for each reader, and that each chunk holds a piece of every block.
	// Otherwise the first block of send is for all readers.
	personal bool
	lo, hi   int  // this rank reads the others from lo up to hi; the first block of recv is for lo
	exact    bool // a block that is too short is an error
	// Only some ranks read what this one posts, if it is a leaf of a gather or the root of a broadcast.
	toRoot, toChildren bool
	root               int

	piece int // the most bytes of one block in a chunk
}

// Gather copies each rank's send to its block of the root's recv.
func (b *Board) Gather(send datatype.Buffer, recv *sched.Blocks, root int) error {
	if b.me != root {
		return b.stream(&stream{send: sched.EqualBlocks(send), toRoot: true, root: root})
	}
	err := b.copyOwn(recv.Block(root), send)
	return sched.FirstError(b.stream(&stream{recv: recv, hi: len(b.slots)}), err)
}

// Scatter copies each of the equal blocks of the root's send to its rank's recv.
func (b *Board) Scatter(send *sched.Blocks, recv datatype.Buffer, root int) error {
	if b.me != root {
		return b.stream(&stream{recv: sched.EqualBlocks(recv), personal: true, lo: root, hi: root + 1})
	}
	err := b.stream(&stream{send: send, personal: true})
	return sched.FirstError(err, b.copyOwn(recv, send.Block(root)))
}

// stream makes one call that does what s describes.
func (b *Board) stream(s *stream) error {
	total, blocks := 0, 1
	if s.piece = b.Chunk; s.personal {
		blocks = len(b.slots) - 1
		s.piece = b.Pass / blocks &^ (mem.CacheLine - 1)
	}
	if s.send != nil {
		total = s.send.Bytes(0, 1)
	}
	mutual, copied := s.send != nil && s.recv != nil, b.Copied
	if mutual {
		copied = b.MutualCopied
	}
	b.begin(anySize, total*blocks, mutual)
	if s.toRoot {
		b.readBy(s.root)
	} else if s.toChildren {
		b.readByNeighbors(b.machine, b.machine.top, b.me)
	}
	if total*blocks > copied && s.send != s.recv {
		if s.personal {
			blocks++ // the buffer has this rank's own block too
		}
		if data, contiguous := s.send.First(blocks).Contiguous(); contiguous {
			if location, shared := b.messages.Space.Share(data, total*blocks, shmem.Read); shared {
				b.lent = true
				err := b.end(b.lend(s, location, total))
				b.messages.Space.Unshare(data, total*blocks, shmem.Read)
				return sched.FirstError(err, b.lost)
			}
		}
	}
	err := b.end(b.moveChunks(s, total, s.send != nil))
	return sched.FirstError(err, b.lost)
}

// lend is moveChunks for a rank whose readers map its buffer.
func (b *Board) lend(s *stream, location shmem.Location, total int) error {
	err := b.postLocation(0, location, total)
	if err == nil {
		err = b.moveChunks(s, total, false)
	}
	if err != nil {
		return err
	}
	return b.awaitReturn()
}

// moveChunks reads all that this rank receives. If it posts, it does so in turn with reading, a little ahead.
func (b *Board) moveChunks(s *stream, total int, posts bool) error {
	pieces, posted := sched.Slicing{Size: total, Width: s.piece}, 0
	for chunk, more := 0, s.lo < s.hi; more; chunk++ {
		for ; posts && posted <= chunk+b.Ahead && pieces.Has(posted); posted++ {
			if err := b.postPieces(s, posted, pieces); err != nil {
				return err
			}
		}
		more = false
		for k := s.hi - s.lo; k > 0; k-- {
			rank := s.lo + k + b.me // each reader starts with another writer
			for rank >= s.hi {
				rank -= s.hi - s.lo
			}
			if rank != b.me && (chunk == 0 || chunk*s.piece < b.totals[rank]) {
				if err := b.readPiece(s, rank, chunk); err != nil {
					return err
				}
				more = more || (chunk+1)*s.piece < b.totals[rank]
			}
		}
		if more {
			b.finish(chunk)
		}
	}
	if posts && pieces.Has(max(posted, 1)) {
		b.finish(allRead) // so that no other writer waits for this rank, while this rank waits for room
	}
	for ; posts && pieces.Has(posted); posted++ {
		if err := b.postPieces(s, posted, pieces); err != nil {
			return err
		}
	}
	return nil
}

// postPieces posts one chunk.
func (b *Board) postPieces(s *stream, chunk int, pieces sched.Slicing) error {
	offset, size := pieces.Bounds(chunk)
	room := size
	if s.personal {
		if room *= len(b.slots) - 1; b.exchange.carriesBlocks(pieces.Size) {
			room = 0
		}
	}
	data, err := b.reserve(chunk, room)
	if err != nil {
		return err
	}
	p := post{data: data, total: pieces.Size}
	if s.personal {
		for rank := range b.slots {
			if rank != b.me {
				b.pack(b.pieceFor(rank, b.me, p, offset, size), s.send.Block(rank), offset, size)
			}
		}
	} else {
		b.pack(data, s.send.First(1), offset, size)
	}
	b.publish(chunk, p)
	return nil
}

// readPiece copies out this rank's part of a writer's chunk. It leaves in b.totals how much the writer posts in all.
func (b *Board) readPiece(s *stream, rank, chunk int) error {
	p, err := b.read(rank, chunk)
	if err != nil {
		return err
	}
	block := s.recv.Block(rank - s.lo)
	if chunk == 0 {
		if room := block.Size(); b.lost == nil && (p.total > room || p.total < room && s.exact) {
			b.lost = sched.Mismatch(p.total, room, rank)
		}
		if b.exchange.paired && b.exchange.suits(p.total) {
			b.exchange.note(p.total)
		}
		prefault(block, p.total)
	}
	if p.mapped {
		b.readMapped(s, rank, p, block)
		return nil
	}
	b.totals[rank] = p.total
	offset, size := sched.Slicing{Size: p.total, Width: s.piece}.Bounds(chunk)
	if s.personal {
		p.data = b.pieceFor(b.me, rank, p, offset, size)
	}
	b.unpack(block, offset, p.data, size)
	return nil
}

// readMapped fills a whole block from the writer's own buffer.
func (b *Board) readMapped(s *stream, rank int, p post, block datatype.Buffer) {
	offset, size := 0, min(p.total, block.Size())
	if b.totals[rank] = 0; s.personal {
		offset = b.me * p.total
	}
	data, err := b.attach(rank, p, offset, size)
	if b.lost = sched.FirstError(b.lost, err); err == nil {
		b.unpack(block, 0, data, size)
	}
}

// pieceFor returns where a writer's personal chunk has the size bytes of a reader's block that start at offset.
func (b *Board) pieceFor(reader, writer int, p post, offset, size int) mem.Addr {
	if b.exchange.carriesBlocks(p.total) {
		return b.exchange.buffer(writer, reader, p.total).Add(offset)
	}
	return p.data.Add(size * indexAmongOthers(reader, writer))
}
