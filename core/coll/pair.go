package coll

import (
	"gompi/core/datatype"
	"gompi/core/p2p"
	"gompi/core/sched"
)

// Between two ranks, a broadcast or a scan is just one message, and a blocking call sends it as such. That beats both a
// schedule and a board, because a message can travel in the cache line that brought the last one the other way.

func (t *Team) bcastPair(b datatype.Buffer, root int) error {
	if t.Rank() == root {
		return t.sendToOther(b)
	}
	return t.recvFromOther(b, nil)
}

func (t *Team) sendToOther(b datatype.Buffer) error {
	return t.pool.messages.Send(&t.channel, b, 1-t.Rank(), t.sequence.Blocking(), p2p.Standard)
}

// recvFromOther receives a message that must fill b. A fold that is not nil combines the data as it arrives.
func (t *Team) recvFromOther(b datatype.Buffer, fold *p2p.Fold) error {
	messages, other, tag := t.pool.messages, 1-t.Rank(), t.sequence.Blocking()
	got, ok := messages.TryRecv(&t.channel, b, other, tag, fold)
	if !ok {
		status := messages.IrecvFold(&t.channel, b, other, tag, fold).Collect()
		if got.Bytes = status.Bytes; status.Err != nil {
			return sched.Failure(&status)
		}
	}
	if got.Bytes < b.Size() {
		return sched.Mismatch(got.Bytes, b.Size(), other)
	}
	return nil
}
