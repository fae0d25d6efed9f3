package mpi

import (
	"math"

	"gompi/core/datatype"
	"gompi/core/p2p"
	"gompi/internal/mem"
)

// A short message that goes straight into a ring, or out of one, takes less time than it does to prepare an
// operation. So Send and Recv try that first, as they do in C. The engine then neither waits nor fails, and so does
// not need to know the call. Anything else, a bad argument included, is left to the operation.

// trySend reports whether it has sent the message.
func (c *Comm) trySend(s slice, dest, tag int) bool {
	engine.lock()
	buf, sent := c.plainly(s, dest, tag)
	sent = sent && c.owner.Messages.TrySend(&c.state.Channel, buf, dest, tag)
	engine.unlock()
	return sent
}

// tryRecv reports whether it has received a message.
func (c *Comm) tryRecv(s slice, source, tag int) (status Status, received bool, err error) {
	var got p2p.Receipt
	engine.lock()
	buf, received := c.plainly(s, source, tag)
	if received {
		got, received = c.owner.Messages.TryRecv(&c.state.Channel, buf, source, tag, nil)
	}
	engine.unlock()
	if status = (Status{source, tag, s.len}); received && got.Bytes != buf.Size() {
		if err = status.count(got.Bytes, buf.Type); err != nil {
			err = &callError{fnRecv.Name, err}
		}
	}
	return status, received, err
}

// plainly describes a slice, unless the call needs an operation.
func (c *Comm) plainly(s slice, peer, tag int) (datatype.Buffer, bool) {
	t, _ := datatypes.Get(keyOf(s.element))
	return datatype.Buffer{Addr: mem.Addr(s.data), Count: s.len, Type: t},
		t != nil && c != nil && c.state != nil && c.owner.ended == nil && !c.owner.observed && engine.suspended == 0 &&
			uint(peer) < uint(c.size) && uint(tag) <= math.MaxInt32
}
