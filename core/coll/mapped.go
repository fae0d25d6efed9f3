package coll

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
type mappedReduction struct {
	own            sharedVectors
	in, out        mem.Addr // 0 if this rank cannot take part, or would rather not
	me, size, root int
}

// sharedVectors is what a rank tells the others. Its input is 0 if it cannot take part.
type sharedVectors struct {
	in, out shmem.Location
	size    int
}

func (t *Team) mappedReduction(v *vector, root int) mappedReduction {
	m := mappedReduction{me: t.Rank(), size: v.size, root: root}
	if in, ok := v.send.Contiguous(); ok && v.Streams() && t.prefersMapped(v) {
		m.in = in
		m.out, _ = v.recv.Contiguous()
	}
	return m
}

func (m *mappedReduction) gets(rank int) bool { return m.root == everyRank || m.root == rank }

func (m *mappedReduction) inputAccess() shmem.Access {
	if m.gets(m.me) && m.out == m.in {
		return shmem.ReadWrite
	}
	return shmem.Read
}

// share offers this rank's buffers to the others. It offers both even if one is refused, as each use counts.
func (m *mappedReduction) share(space *shmem.Space) {
	if m.own = (sharedVectors{size: m.size}); m.in == 0 {
		return
	}
	m.own.in, _ = space.Share(m.in, m.size, m.inputAccess())
	if m.inputAccess() == shmem.ReadWrite {
		m.own.out = m.own.in
	} else if m.gets(m.me) {
		m.own.out, _ = space.Share(m.out, m.size, shmem.Write)
	}
}

func (m *mappedReduction) unshare(space *shmem.Space) {
	if m.own.in != 0 {
		space.Unshare(m.in, m.size, m.inputAccess())
	}
	if m.own.out != 0 && m.inputAccess() == shmem.Read {
		space.Unshare(m.out, m.size, shmem.Write)
	}
}

// possible gives the same answer on all ranks.
func (m *mappedReduction) possible(all []sharedVectors) bool {
	for rank, v := range all {
		if v.size != m.size || v.in == 0 || v.out == 0 && m.gets(rank) {
			return false
		}
	}
	return true
}

func (m *mappedReduction) slice(r *sched.Reducer, ranks int) (offset, size int) {
	return slicingOf(m.size, r.Width, ranks, m.size+mem.CacheLine).bounds(m.me)
}

// reduceSlice does this rank's part of the work, a tile at a time, which is still in the cache when
// it is copied to the others.
func (m *mappedReduction) reduceSlice(space *shmem.Space, r *sched.Reducer, o *operands, all []sharedVectors) error {
	offset, size := m.slice(r, len(all))
	var outputs [boardRanks]mem.Addr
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
		if o.at[rank] = in; m.gets(rank) {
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
		for rank := range o.at {
			o.at[rank] = o.at[rank].Add(tile)
		}
	}
	return nil
}

// collect is called once all ranks have done their parts.
func (m *mappedReduction) collect(space *shmem.Space, r *sched.Reducer, ranks int) {
	if offset, size := m.slice(r, ranks); m.gets(m.me) {
		space.Collect(m.out, offset)
		space.Collect(m.out.Add(offset+size), m.size-offset-size)
	}
}

func errUnmapped(rank int) error {
	return errs.New(errs.NoMem, "the buffer of rank %d could not be mapped; raise vm.max_map_count, or set GOMPI_SHARE_BUFFERS=0", rank)
}

func failure(err error) int {
	if err != nil {
		return 1
	}
	return 0
}

func errPartFailed(rank int) error {
	return errs.New(errs.NoMem, "rank %d had no memory for its part of the reduction", rank)
}
