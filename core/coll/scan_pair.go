package coll

import (
	"gompi/core/datatype"
	"gompi/core/p2p"
	"gompi/core/sched"
)

// scanPair is the blocking scan of two ranks. The first need not wait for the
// second, and a ring lets it run further ahead than a board does.
//
// Cost: 1 message.
func (t *Team) scanPair(v *vector, limit int) error {
	if t.Rank() == 0 {
		if limit > 0 && v.recv.Addr != v.send.Addr {
			datatype.Copy(v.recv, v.send, v.size)
		}
		return t.engine.messages.Send(&t.channel, v.send, 1, t.sequence.Blocking(), p2p.Standard)
	}
	if limit == 1 {
		return t.bcastPair(v.recv, 0)
	}
	mine, whole := v.send.Contiguous()
	if !whole || !v.Streams() {
		return t.foldAfterFirst(v)
	}
	fold := p2p.Fold{Kernel: v.Kernel, Width: v.Width, Other: mine}
	return exactly(v.size, t.engine.messages.RecvFold(&t.channel, v.recv, 0, t.sequence.Blocking(), &fold), 0)
}

// foldAfterFirst takes in the whole of rank 0's vector before it combines it with its own.
func (t *Team) foldAfterFirst(v *vector) error {
	theirs := v.Arena.Alloc(2 * v.size)
	if theirs == 0 {
		return sched.NoScratch(2 * v.size)
	}
	mine := theirs.Add(v.size)
	v.send.Pack(mine, v.size)
	err := t.bcastPair(datatype.Bytes(theirs, v.size), 0)
	if err == nil && v.size > 0 {
		err = v.Fold(mine, theirs, mine, v.size)
		v.recv.Unpack(mine, v.size)
	}
	v.Arena.Free(theirs, 2*v.size)
	return err
}
