package coll

import (
	"gompi/core/datatype"
	"gompi/core/p2p"
	"gompi/core/sched"
)

// scanPair is the blocking scan of two ranks; see pair.go.
//
// Cost: 1 message.
func (t *Team) scanPair(v *sched.Vector, limit int) error {
	if t.Rank() == 0 {
		if limit > 0 && v.Recv.Addr != v.Send.Addr {
			datatype.Copy(v.Recv, v.Send, v.Size)
		}
		return t.sendToOther(v.Send)
	}
	if limit == 1 {
		return t.recvFromOther(v.Recv, nil)
	}
	mine, whole := v.Send.Contiguous()
	if !whole || !v.Streams() {
		return t.foldAfterFirst(v)
	}
	return t.recvFromOther(v.Recv, &p2p.Fold{Kernel: v.Kernel, Width: v.Width, Other: mine})
}

// foldAfterFirst takes in the whole of rank 0's vector before it combines it with its own.
func (t *Team) foldAfterFirst(v *sched.Vector) error {
	theirs := v.Arena.Alloc(2 * v.Size)
	if theirs == 0 {
		return sched.NoScratch(2 * v.Size)
	}
	mine := theirs.Add(v.Size)
	v.Send.Pack(mine, v.Size)
	err := t.recvFromOther(datatype.Bytes(theirs, v.Size), nil)
	if err == nil && v.Size > 0 {
		err = v.Fold(mine, theirs, mine, v.Size)
		v.Recv.Unpack(mine, v.Size)
	}
	v.Arena.Free(theirs, 2*v.Size)
	return err
}
