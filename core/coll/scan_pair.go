package coll

import (
	"gompi/core/datatype"
	"gompi/core/p2p"
	"gompi/core/sched"
)

// scanPair is the blocking scan of two ranks. The first need not wait for the second, and a ring
// lets it run further ahead than a board does.
//
// Cost: 1 message.
func (t *Team) scanPair(v *vector, limit int) error {
	if t.Rank() == 0 {
		if limit > 0 && v.recv.Addr != v.send.Addr {
			datatype.Copy(v.recv, v.send, v.size)
		}
		return t.sendToOther(v.send)
	}
	if limit == 1 {
		return t.recvFromOther(v.recv, nil)
	}
	mine, whole := v.send.Contiguous()
	if !whole || !v.Streams() {
		return t.foldAfterFirst(v)
	}
	return t.recvFromOther(v.recv, &p2p.Fold{Kernel: v.Kernel, Width: v.Width, Other: mine})
}

// foldAfterFirst takes in the whole of rank 0's vector before it combines it with its own.
func (t *Team) foldAfterFirst(v *vector) error {
	theirs := v.Arena.Alloc(2 * v.size)
	if theirs == 0 {
		return sched.NoScratch(2 * v.size)
	}
	mine := theirs.Add(v.size)
	v.send.Pack(mine, v.size)
	err := t.recvFromOther(datatype.Bytes(theirs, v.size), nil)
	if err == nil && v.size > 0 {
		err = v.Fold(mine, theirs, mine, v.size)
		v.recv.Unpack(mine, v.size)
	}
	v.Arena.Free(theirs, 2*v.size)
	return err
}
