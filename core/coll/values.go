package coll

import (
	"gompi/core/datatype"
	"gompi/core/op"
	"gompi/core/sched"
	"gompi/internal/mem"
)

// These are collectives on Go values, for the library's own agreements. The values hold no pointers.
// They pass through scratch memory, because a goroutine's stack may move during a wait.

// staged is a copy of some values, followed by room for a result.
type staged struct {
	arena   *mem.Arena
	in, out datatype.Buffer
}

func stage[T any](t *Team, in, out []T) (staged, error) {
	inSize, outSize := len(in)*mem.SizeOf[T](), len(out)*mem.SizeOf[T]()
	arena := &t.pool.messages.Arena
	addr := arena.Alloc(inSize + outSize)
	if addr == 0 {
		return staged{}, sched.NoScratch(inSize + outSize)
	}
	copy(mem.Slice[T](addr, len(in)), in)
	return staged{arena, datatype.Bytes(addr, inSize), datatype.Bytes(addr.Add(inSize), outSize)}, nil
}

// unstage copies a result out, unless the collective failed, and frees the scratch memory.
func unstage[T any](s staged, values []T, result mem.Addr, err error) error {
	if err == nil {
		copy(values, mem.Slice[T](result, len(values)))
	}
	s.arena.Free(s.in.Addr, s.in.Count+s.out.Count)
	return err
}

// firstBlock returns the first of n equal parts of some bytes.
func firstBlock(b datatype.Buffer, n int) datatype.Buffer { return datatype.Bytes(b.Addr, b.Count/n) }

// BcastValues copies the root's values to every rank's, of which there are as many.
func BcastValues[T any](t *Team, values []T, root int) error {
	s, err := stage(t, values, nil)
	if err != nil {
		return err
	}
	return unstage(s, values, s.in.Addr, t.Bcast(s.in, root))
}

// GatherValues returns every peer's values on the root, in the order of their ranks.
func GatherValues[T any](t *Team, mine []T, root int) (all []T, err error) {
	if t.IsRoot(root) {
		all = make([]T, len(mine)*t.size)
	}
	s, err := stage(t, mine, all)
	if err != nil {
		return nil, err
	}
	return all, unstage(s, all, s.out.Addr, t.Gather(s.in, Equal(firstBlock(s.out, t.size)), root))
}

// AllgatherValues fills all with every peer's values, in the order of their ranks.
func AllgatherValues[T any](t *Team, mine, all []T) error {
	s, err := stage(t, mine, all)
	if err != nil {
		return err
	}
	return unstage(s, all, s.out.Addr, t.Allgather(s.in, Equal(firstBlock(s.out, t.size))))
}

// AlltoallValues sends each peer its equal share of send, and fills recv with theirs.
func AlltoallValues[T any](t *Team, send, recv []T) error {
	s, err := stage(t, send, recv)
	if err != nil {
		return err
	}
	out, in := Equal(firstBlock(s.in, t.size)), Equal(firstBlock(s.out, t.size))
	return unstage(s, recv, s.out.Addr, t.Alltoall(out, in))
}

// AllreduceInts replaces each value by its combination over all peers.
func (t *Team) AllreduceInts(values []int, o *op.Op) error {
	s, err := stage(t, values, values)
	if err != nil {
		return err
	}
	return unstage(s, values, s.out.Addr, t.Allreduce(s.in.Addr, ints(s.out), o))
}

func ints(b datatype.Buffer) datatype.Buffer {
	return datatype.Buffer{Addr: b.Addr, Count: b.Count / datatype.Int64.Size(), Type: datatype.Int64}
}
