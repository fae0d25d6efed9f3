package board

import (
	"gompi/core/errs"
	"gompi/core/sched"
	"gompi/internal/mem"
	"gompi/shmem"
)

// A mapped reduction has each rank combine one slice of all vectors where they lie, and write the
// result straight into the buffer of every rank that gets it. It is for long vectors and built-in
// operations on one host. The ranks first tell each other where their buffers can be mapped, on the
// board or by messages. If one's cannot, they all go on to another algorithm.
//
// Cost: 2 rounds, neither of which carries data. A rank reads one vector and writes at most one.
type Mapped struct {
	Own            Locations
	in, out        mem.Addr // 0 if this rank cannot take part, or would rather not
	me, Size, root int
}

// Locations is what a rank tells the others. Its input is 0 if it cannot take part.
type Locations struct {
	in, out shmem.Location
	Size    int
}

// NewMapped describes this rank's part. A rank that is not willing makes all use another algorithm.
func NewMapped(v *sched.Vector, me, root int, willing bool) Mapped {
	m := Mapped{me: me, Size: v.Size, root: root}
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

// share offers this rank's buffers to the others. It offers both even if one is refused, as each use counts.
func (m *Mapped) Share(space *shmem.Space) {
	if m.Own = (Locations{Size: m.Size}); m.in == 0 {
		return
	}
	m.Own.in, _ = space.Share(m.in, m.Size, m.inputAccess())
	if m.inputAccess() == shmem.ReadWrite {
		m.Own.out = m.Own.in
	} else if m.gets(m.me) {
		m.Own.out, _ = space.Share(m.out, m.Size, shmem.Write)
	}
}

func (m *Mapped) Unshare(space *shmem.Space) {
	if m.Own.in != 0 {
		space.Unshare(m.in, m.Size, m.inputAccess())
	}
	if m.Own.out != 0 && m.inputAccess() == shmem.Read {
		space.Unshare(m.out, m.Size, shmem.Write)
	}
}

// possible gives the same answer on all ranks.
func (m *Mapped) Possible(all []Locations) bool {
	for rank, v := range all {
		if v.Size != m.Size || v.in == 0 || v.out == 0 && m.gets(rank) {
			return false
		}
	}
	return true
}

func (m *Mapped) slice(r *sched.Reducer, ranks int) (offset, size int) {
	return sched.SlicingOf(m.Size, r.Width, ranks, m.Size+mem.CacheLine).Bounds(m.me)
}

// reduceSlice does this rank's part of the work, a tile at a time, which is still in the cache when
// it is copied to the others.
func (m *Mapped) ReduceSlice(space *shmem.Space, r *sched.Reducer, o *Operands, all []Locations) error {
	offset, size := m.slice(r, len(all))
	var outputs [MaxRanks]mem.Addr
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
		if o.At[rank] = in; m.gets(rank) {
			outputs[wanted] = out
			wanted++
		}
	}
	for at := 0; at < size; at += mappedTile {
		tile := min(mappedTile, size-at)
		if err := o.fold(r, outputs[0].Add(at), len(all), tile); err != nil {
			return err
		}
		for _, out := range outputs[1:wanted] {
			shmem.CopyOwned(out.Add(at), outputs[0].Add(at), tile)
		}
		for rank := range o.At {
			o.At[rank] = o.At[rank].Add(tile)
		}
	}
	return nil
}

// collect is called once all ranks have done their parts.
func (m *Mapped) Collect(space *shmem.Space, r *sched.Reducer, ranks int) {
	if offset, size := m.slice(r, ranks); m.gets(m.me) {
		space.Collect(m.out, offset)
		space.Collect(m.out.Add(offset+size), m.Size-offset-size)
	}
}

func errUnmapped(rank int) error {
	return errs.New(errs.NoMem, "the buffer of rank %d could not be mapped; raise vm.max_map_count, or set GOMPI_SHARE_BUFFERS=0", rank)
}

func Failure(err error) int {
	if err != nil {
		return 1
	}
	return 0
}

func ErrPartFailed(rank int) error {
	return errs.New(errs.NoMem, "rank %d had no memory for its part of the reduction", rank)
}

// reduceMapped tries the mapped reduction of mapped.go. It reports whether the reduction is over, as it is after an error.
func (b *Board) ReduceMapped(v *sched.Vector, root int, willing bool) (over bool, err error) {
	m, r := NewMapped(v, b.me, root, willing), &v.Reducer
	size := mem.SizeOf[Locations]()
	m.Share(b.space)
	b.begin(size, m.root == sched.EveryRank)
	data := b.reserve(0, size)
	*mem.At[Locations](data) = m.Own
	b.publish(0, post{data: data, total: m.Size})
	if err = b.readOperands(0, len(b.slots), m.Size); err == nil {
		b.operands.At[b.me] = data
		for rank, posted := range b.operands.At {
			b.vectors[rank] = *mem.At[Locations](posted)
		}
		over = m.Possible(b.vectors)
	}
	if over {
		// A second post tells the others that this rank has done its part, or could not.
		err = m.ReduceSlice(b.space, r, &b.operands, b.vectors)
		b.publish(1, post{data: b.reserve(1, 0), total: Failure(err)})
		for rank := range b.slots {
			if b.read(rank, 1).total != 0 {
				err = sched.FirstError(err, ErrPartFailed(rank))
			}
		}
		m.Collect(b.space, r, len(b.slots))
	}
	b.finish(lastChunk)
	m.Unshare(b.space)
	return over || err != nil, err
}
