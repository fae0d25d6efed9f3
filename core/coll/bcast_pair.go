package coll

import (
	"gompi/core/datatype"
	"gompi/core/p2p"
	"gompi/core/request"
	"gompi/core/sched"
)

// bcastPair is the blocking broadcast of two ranks. A plain message beats both a schedule and a
// board there: it can travel in the cache line that brought the last one.
//
// Cost: 1 message.
func (t *Team) bcastPair(b datatype.Buffer, root int) error {
	messages, tag := t.engine.messages, t.sequence.Blocking()
	if t.Rank() == root {
		return messages.Send(&t.channel, b, 1-root, tag, p2p.Standard)
	}
	return exactly(b.Size(), messages.Recv(&t.channel, b, root, tag), root)
}

// exactly returns the error of a receive from a rank that had to send size bytes.
func exactly(size int, got request.Status, from int) error {
	if got.Err == nil && got.Bytes < size {
		return sched.Mismatch(got.Bytes, size, from)
	}
	return got.Err
}
