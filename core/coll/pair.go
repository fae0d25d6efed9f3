package coll

import (
	"gompi/core/datatype"
	"gompi/core/p2p"
	"gompi/core/sched"
)

// A blocking collective of two ranks that is one message needs no schedule. These are its two ends.

func (t *Team) sendToOther(b datatype.Buffer) error {
	return t.pool.messages.Send(&t.channel, b, 1-t.Rank(), t.sequence.Blocking(), p2p.Standard)
}

// recvFromOther wants a message that fills b. The fold may be nil.
func (t *Team) recvFromOther(b datatype.Buffer, fold *p2p.Fold) error {
	messages, other, tag := t.pool.messages, 1-t.Rank(), t.sequence.Blocking()
	got, ok := messages.TryRecv(&t.channel, b, other, tag, fold)
	if !ok {
		status := messages.IrecvFold(&t.channel, b, other, tag, fold).Collect()
		if got.Bytes = status.Bytes; status.Err != nil {
			return status.Err
		}
	}
	if got.Bytes < b.Size() {
		return sched.Mismatch(got.Bytes, b.Size(), other)
	}
	return nil
}
