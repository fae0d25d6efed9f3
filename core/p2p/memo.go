package p2p

import (
	"slices"

	"gompi/core/datatype"
	"gompi/internal/mem"
)

// Memos are small internal messages, which the check mode sends beside the program's. Sending one
// never waits, and taking one needs no receive. A memo has arrived in full before any message that
// its sender sent later. The methods need the ordinary door.
type Memos struct {
	Endpoint *Endpoint
	leaving  []memo
}

type memo struct {
	data     []byte
	transfer *Transfer
}

// Post sends a memo, which must not be empty or change afterwards.
func (o *Memos) Post(ch *Channel, data []byte, dest, tag int) {
	for len(o.leaving) > 0 && o.leaving[0].transfer.Done() {
		o.leaving[0].transfer.Retire()
		o.leaving = o.leaving[1:]
	}
	t := o.Endpoint.Isend(ch, datatype.Bytes(mem.Of(&data[0]), len(data)), dest, tag, unbounded)
	if t.Done() {
		t.Retire()
		return
	}
	o.leaving = append(o.leaving, memo{data, t})
}

// Has reports whether a memo with this envelope is here.
func (o *Memos) Has(context Context, source, tag int) bool {
	return o.Endpoint.unexpected.find(envelopeOf(context, source, tag)) != nil
}

// Take returns the oldest memo with an envelope, or nil if none has arrived.
func (o *Memos) Take(context Context, source, tag int) (data []byte) {
	e := o.Endpoint
	m := e.unexpected.find(envelopeOf(context, source, tag))
	if m == nil || m.arrived < m.rts.size || m.data == 0 {
		return nil
	}
	data = slices.Clone(mem.Bytes(m.data, m.rts.size))
	e.dequeue(m)
	e.discard(m)
	return data
}
