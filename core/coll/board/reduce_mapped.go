package board

import (
	"gompi/core/errs"
	"gompi/core/p2p"
	"gompi/core/sched"
	"gompi/internal/mem"
	"gompi/shmem"
)

const (
	// MaxMapped is the most ranks in a mapped reduction, each of which maps the buffers of all others.
	MaxMapped = 256
	// mappedTile is how much of its slice a rank combines before it copies the result to the others.
	mappedTile = 16 << 10
)

// A Mapped is one rank's part in a reduction that copies nothing through shared memory. Each rank combines one
// slice of all vectors where they lie, and writes the result straight into the buffer of every rank that gets it.
// It is for long vectors and built-in operations, among ranks that form a single group.
//
// The ranks first tell each other where their buffers can be mapped. If one's cannot, they all go on to another
// algorithm. ReduceMapped does the telling on the board, and package coll does it by messages for nonblocking calls.
//
// Cost: 2 rounds, neither of which carries data. A rank reads one vector and writes at most one.
type Mapped struct {
	Own      Locations
	in, out  mem.Addr // 0 if this rank cannot take part, or would rather not
	me, root int
}

// Locations is what a rank tells the others about its buffers.
type Locations struct {
	in, out shmem.Location // 0 if they cannot be mapped
	Size    int
}

// NewMapped describes this rank's part. A rank that is not willing makes all use another algorithm.
func NewMapped(v *sched.Vector, me, root int, willing bool) Mapped {
	m := Mapped{Own: Locations{Size: v.Size}, me: me, root: root}
	if in, ok := v.Send.Contiguous(); ok && v.Streams() && willing {
		m.in = in
		m.out, _ = v.Recv.Contiguous()
	}
	return m
}

func (m *Mapped) gets(rank int) bool { return m.root == sched.EveryRank || m.root == rank }

func (m *Mapped) inputAccess() shmem.Access {
	if m.gets(m.me) && m.out == m.in {
		return shmem.ReadWrite
	}
	return shmem.Read
}

// Share lets the other ranks map this one's buffers, and fills in Own. It asks for the second buffer even if the
// first is refused, because a buffer becomes mappable only after it has been asked for several times.
func (m *Mapped) Share(space *shmem.Space) {
	if m.Own.in, m.Own.out = 0, 0; m.in == 0 {
		return
	}
	m.Own.in, _ = space.Share(m.in, m.Own.Size, m.inputAccess())
	if m.inputAccess() == shmem.ReadWrite {
		m.Own.out = m.Own.in
	} else if m.gets(m.me) {
		m.Own.out, _ = space.Share(m.out, m.Own.Size, shmem.Write)
	}
}

// Shared reports whether Share has let other ranks reach any buffer.
func (m *Mapped) Shared() bool { return m.Own.in != 0 || m.Own.out != 0 }

// Unshare undoes Share.
func (m *Mapped) Unshare(space *shmem.Space) {
	if m.Own.in != 0 {
		space.Unshare(m.in, m.Own.Size, m.inputAccess())
	}
	if m.Own.out != 0 && m.inputAccess() == shmem.Read {
		space.Unshare(m.out, m.Own.Size, shmem.Write)
	}
}

// Possible reports whether all buffers can be mapped. Every rank gets the same answer.
func (m *Mapped) Possible(all []Locations) bool {
	for rank, v := range all {
		if v.Size != m.Own.Size || v.in == 0 || v.out == 0 && m.gets(rank) {
			return false
		}
	}
	return true
}

func (m *Mapped) slice(r *sched.Reducer, ranks int) (offset, size int) {
	return sched.SlicingOf(m.Own.Size, r.Width, ranks, m.Own.Size+mem.CacheLine).Bounds(m.me)
}

// ReduceSlice does this rank's part of the work. It goes a tile at a time, so that a result is still in the cache
// when it is copied to the others. Operands is scratch space with an entry for each rank.
func (m *Mapped) ReduceSlice(e *p2p.Endpoint, r *sched.Reducer, all []Locations, operands []mem.Addr, merges []uint8) (err error) {
	space := e.Space
	offset, size := m.slice(r, len(all))
	var outputs [MaxMapped]mem.Addr
	wanted := 0
	for k := range all {
		rank := (m.me + k) % len(all)
		in, out, mapped := m.in.Add(offset), m.out.Add(offset), true
		if k > 0 && size > 0 {
			if in, mapped = space.Attach(all[rank].in.Add(offset), size); mapped && m.gets(rank) {
				out, mapped = space.Attach(all[rank].out.Add(offset), size)
			}
		}
		if !mapped {
			return errUnmapped(rank)
		}
		if operands[rank] = in; m.gets(rank) {
			outputs[wanted] = out
			wanted++
		}
	}
	f, err := newFolder(r, merges, len(operands), mappedTile)
	unlocked := e.Progress.Unlock(size * len(all))
	for at := 0; at < size && err == nil; at += mappedTile {
		tile := min(mappedTile, size-at)
		err = f.fold(outputs[0].Add(at), operands, tile)
		for _, out := range outputs[1:wanted] {
			shmem.CopyOwned(out.Add(at), outputs[0].Add(at), tile)
		}
		for rank := range operands {
			operands[rank] = operands[rank].Add(tile)
		}
	}
	unlocked.Relock()
	f.free()
	return err
}

// Collect takes in what the other ranks have written, once all have done their parts. See shmem.Space.Collect.
func (m *Mapped) Collect(space *shmem.Space, r *sched.Reducer, ranks int) {
	if offset, size := m.slice(r, ranks); m.gets(m.me) {
		space.Collect(m.out, offset)
		space.Collect(m.out.Add(offset+size), m.Own.Size-offset-size)
	}
}

// ErrPartFailed returns the error for a rank whose ReduceSlice failed.
func ErrPartFailed(rank int) error {
	return errs.New(errs.NoMem, "rank %d had no memory for its part of the reduction", rank)
}

// ReduceMapped tries a mapped reduction. It reports whether the reduction is over, as it also is after an error.
func (b *Board) ReduceMapped(v *sched.Vector, root int, willing bool) (over bool, err error) {
	m, space := NewMapped(v, b.me, root, willing), b.messages.Space
	m.Share(space)
	b.begin(v.Size, mem.SizeOf[Locations](), root == sched.EveryRank)
	b.lent = m.Shared()
	if err = b.exchangeLocations(m.Own); err == nil && m.Possible(b.locations) {
		over = true
		err = b.awaitParts(m.ReduceSlice(b.messages, &v.Reducer, b.locations, b.operands, b.machine.path[1].Merges))
		m.Collect(space, &v.Reducer, len(b.slots))
	}
	err = b.end(err)
	m.Unshare(space)
	return over || err != nil, err
}

// exchangeLocations fills b.locations.
func (b *Board) exchangeLocations(own Locations) error {
	data, err := b.reserve(0, mem.SizeOf[Locations]())
	if err != nil {
		return err
	}
	*mem.At[Locations](data) = own
	b.publish(0, post{data: data, total: b.size})
	for rank := range b.slots {
		if b.locations[rank] = own; rank == b.me {
			continue // in a team of two, the other rank may already have taken this post's cell for its next call
		}
		p, err := b.read(rank, 0)
		if err != nil {
			return err
		}
		b.locations[rank] = *mem.At[Locations](p.data)
	}
	return nil
}

// awaitParts posts whether this rank's part has failed, and waits until no rank uses another's buffers any more.
func (b *Board) awaitParts(failure error) error {
	data, err := b.reserve(1, 1)
	if err != nil {
		return err
	}
	*mem.At[bool](data) = failure != nil
	b.publish(1, post{data: data, total: b.size})
	for rank := range b.slots {
		p, err := b.read(rank, 1)
		if err != nil {
			return err
		}
		if failure == nil && *mem.At[bool](p.data) {
			failure = ErrPartFailed(rank)
		}
	}
	return failure
}
