package coll

import "gompi/core/datatype"

// bcastPair is the blocking broadcast of two ranks. A plain message beats both a schedule and a
// board there: it can travel in the cache line that brought the last one.
//
// Cost: 1 message.
func (t *Team) bcastPair(b datatype.Buffer, root int) error {
	if t.Rank() == root {
		return t.sendToOther(b)
	}
	return t.recvFromOther(b, nil)
}
