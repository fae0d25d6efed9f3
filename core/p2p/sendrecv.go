package p2p

import (
	"gompi/core/datatype"
	"gompi/core/errs"
	"gompi/core/progress"
	"gompi/core/request"
	"gompi/internal/door"
	"gompi/internal/mem"
)

// A Half is the buffer, the peer and the tag of one direction of a send-receive.
type Half struct {
	Buffer    datatype.Buffer
	Rank, Tag int
}

// Sendrecv sends and receives at once.
func (e *Endpoint) Sendrecv(ch *Channel, out, in Half) request.Status {
	if e.TrySend(ch, out.Buffer, out.Rank, out.Tag) {
		return e.Recv(ch, in.Buffer, in.Rank, in.Tag)
	}
	send := e.Isend(ch, out.Buffer, out.Rank, out.Tag, Standard)
	status := e.Recv(ch, in.Buffer, in.Rank, in.Tag)
	if err := send.Finish(); status.Err == nil {
		status.Err = err
	}
	return status
}

// SendrecvReplace is Sendrecv for two halves with the same buffer.
func (e *Endpoint) SendrecvReplace(ch *Channel, out, in Half) request.Status {
	if e.TrySend(ch, out.Buffer, out.Rank, out.Tag) {
		return e.Recv(ch, in.Buffer, in.Rank, in.Tag)
	}
	var err error
	if out.Buffer, err = e.snapshot(out.Buffer); err != nil {
		return request.Status{Source: AnySource, Tag: AnyTag, Err: err}
	}
	status := e.Sendrecv(ch, out, in)
	e.Arena.Free(out.Buffer.Addr, out.Buffer.Size())
	return status
}

// snapshot packs a buffer into the arena.
func (e *Endpoint) snapshot(b datatype.Buffer) (datatype.Buffer, error) {
	packed := datatype.Bytes(e.Arena.Alloc(b.Size()), b.Size())
	if packed.Addr == 0 {
		return packed, errs.New(errs.NoMem, "no memory for a copy of %d bytes", b.Size())
	}
	b.Pack(packed.Addr, b.Size())
	return packed, nil
}

// An exchange is a nonblocking send-receive.
type exchange struct {
	request.Request
	job        progress.Job
	endpoint   *Endpoint
	send, recv *Transfer
	snapshot   mem.Addr
	next       *exchange
}

// Isendrecv starts a send-receive.
func (e *Endpoint) Isendrecv(ch *Channel, out, in Half) *request.Request {
	return e.exchange(ch, out, in, 0)
}

// IsendrecvReplace is Isendrecv for two halves with the same buffer.
func (e *Endpoint) IsendrecvReplace(ch *Channel, out, in Half) (r *request.Request, err error) {
	if out.Buffer, err = e.snapshot(out.Buffer); err != nil {
		return nil, err
	}
	return e.exchange(ch, out, in, out.Buffer.Addr), nil
}

func (e *Endpoint) exchange(ch *Channel, out, in Half, snapshot mem.Addr) *request.Request {
	x := e.freeExchanges
	if x == nil {
		x = door.New[exchange]()
	}
	e.freeExchanges = x.next
	x.Init(e.Progress, x)
	x.endpoint, x.job.Task, x.snapshot = e, x, snapshot
	x.recv = e.Irecv(ch, in.Buffer, in.Rank, in.Tag)
	x.send = e.Isend(ch, out.Buffer, out.Rank, out.Tag, Standard)
	x.send.Then, x.recv.Then = &x.job, &x.job
	x.Advance()
	return &x.Request
}

// Advance implements progress.Task.
func (x *exchange) Advance() bool {
	if x.send == nil || x.send.Pending() || x.recv.Pending() {
		return false
	}
	if x.snapshot != 0 {
		x.endpoint.Arena.Free(x.snapshot, x.send.size)
	}
	x.Status = x.recv.Collect()
	if err := x.send.Finish(); x.Status.Err == nil {
		x.Status.Err = err
	}
	x.send, x.recv = nil, nil
	x.Complete()
	return true
}

// Start is never called: an exchange is not persistent.
func (*exchange) Start() error { return nil }

// Cancel does nothing. One half might be cancelled and not the other, which a status cannot
// express.
func (*exchange) Cancel() error { return nil }

// Release returns the exchange to its pool.
func (x *exchange) Release() {
	x.next, x.endpoint.freeExchanges = x.endpoint.freeExchanges, x
}
