package p2p

import (
	"gompi/core/datatype"
	"gompi/core/errs"
	"gompi/core/fault"
	"gompi/core/progress"
	"gompi/core/request"
	"gompi/internal/door"
	"gompi/internal/mem"
)

// Partitioned is a partitioned send or receive.
//
// The two are matched once, at initialization, by a handshake: the sender sends its plan, in a
// context apart from ordinary messages. After that, each of the sender's partitions travels as an
// ordinary message, in the plan's context, with the partition's number as its tag. The receiver
// posts a receive for each, however it has partitioned its own buffer.
type Partitioned struct {
	request.Request

	job        progress.Job
	endpoint   *Endpoint
	buffer     datatype.Buffer
	partitions int
	sending    bool
	peer       *Peer // nil for the null process
	guard      *fault.Guard
	sender     int   // the rank
	unmatched  error // why the handshake failed

	handshake *Transfer // the send or receive of the plan, until it completes
	planAt    mem.Addr
	plan      plan
	source    int
	tag       int

	pieces   []*Transfer // the transfers since Start, one for each of the sender's partitions
	finished int         // how many of the first pieces are complete
	begun    bool        // a receiver has posted its pieces since Start
}

// A plan tells the receiver how the sender's partitions will travel.
type plan struct {
	context Context
	pieces  int
	size    int // of each
}

// PsendInit returns a partitioned send. The buffer is all the partitions together.
func (e *Endpoint) PsendInit(ch *Channel, b datatype.Buffer, partitions, dest, tag int) (*Partitioned, error) {
	x, err := e.newPartitioned(b, partitions)
	if err != nil {
		return nil, err
	}
	x.sending, x.guard, x.sender = true, ch.Guard, ch.Rank
	x.plan = plan{e.FreshContext(), partitions, b.Size() / max(partitions, 1)}
	x.pieces = make([]*Transfer, partitions)
	if dest != ProcNull {
		x.peer = e.Peer(ch.Peers.Proc(dest))
	}
	*mem.At[plan](x.planAt) = x.plan
	x.handshake = e.Isend(handshakes(ch), x.planBuffer(), dest, tag, Standard)
	x.handshake.Then = &x.job
	return x, nil
}

// PrecvInit returns a partitioned receive. The source and the tag are not wildcards.
func (e *Endpoint) PrecvInit(ch *Channel, b datatype.Buffer, partitions, source, tag int) (*Partitioned, error) {
	x, err := e.newPartitioned(b, partitions)
	if err != nil {
		return nil, err
	}
	*mem.At[plan](x.planAt) = plan{}
	x.guard, x.sender = ch.Guard, source
	x.handshake = e.Irecv(handshakes(ch), x.planBuffer(), source, tag)
	x.handshake.Then = &x.job
	return x, nil
}

func (e *Endpoint) newPartitioned(b datatype.Buffer, partitions int) (*Partitioned, error) {
	x := &Partitioned{endpoint: e, buffer: b, partitions: partitions, planAt: e.Arena.Alloc(mem.SizeOf[plan]())}
	if x.planAt == 0 {
		return nil, errs.New(errs.NoMem, "no memory for a partitioned request")
	}
	x.InitPersistent(e.Progress, x)
	x.job.Task = x
	return x, nil
}

func handshakes(ch *Channel) *Channel {
	return &Channel{ch.Context.Derive(saltPartitioned), ch.Rank, ch.Peers, ch.Guard}
}

func (x *Partitioned) planBuffer() datatype.Buffer {
	return datatype.Bytes(x.planAt, mem.SizeOf[plan]())
}

// Start implements request.Operation.
func (x *Partitioned) Start() error {
	x.finished, x.begun = 0, false
	x.Advance()
	return nil
}

// Cancel implements request.Operation.
func (x *Partitioned) Cancel() error {
	return errs.New(errs.Request, "a partitioned operation cannot be cancelled")
}

// Release implements request.Operation. A handshake that is under way goes on, so that later
// partitioned requests still match in order.
func (x *Partitioned) Release() { x.Advance() }

// Check returns an error unless Ready may be called for a partition.
func (x *Partitioned) Check(partition int) error {
	switch {
	case !x.sending:
		return errs.New(errs.Request, "the request is a partitioned receive, not a send")
	case x.Inactive():
		return errs.New(errs.Request, "the request has not been started")
	case partition < 0 || partition >= x.partitions:
		return errs.New(errs.Arg, "partition %d is not one of the request's %d", partition, x.partitions)
	case x.Done() || x.pieces[partition] != nil:
		return errs.New(errs.Arg, "partition %d is already marked ready", partition)
	}
	return nil
}

// Ready sends a partition.
func (x *Partitioned) Ready(partition int) error {
	if err := x.Check(partition); err != nil {
		return err
	}
	x.piece(partition, Standard).send()
	x.Advance()
	return nil
}

// Arrived reports whether a partition of a receive is in the buffer.
func (x *Partitioned) Arrived(partition int) (bool, error) {
	switch {
	case x.sending:
		return false, errs.New(errs.Request, "the request is a partitioned send, not a receive")
	case partition < 0 || partition >= x.partitions:
		return false, errs.New(errs.Arg, "partition %d is not one of the request's %d", partition, x.partitions)
	}
	x.endpoint.Progress.Poll()
	if !x.has(partition) {
		x.endpoint.Progress.Miss()
		return false, x.guard.Check(x.sender)
	}
	return x.Status.Err == nil, x.Status.Err
}

func (x *Partitioned) has(partition int) bool {
	if !x.Pending() {
		return true
	}
	if !x.begun || x.plan.size == 0 {
		return false
	}
	size := x.buffer.Size() / x.partitions
	for i := partition * size / x.plan.size; i < len(x.pieces) && i*x.plan.size < (partition+1)*size; i++ {
		if x.pieces[i].Pending() || x.pieces[i].Status.Err != nil && x.guard.Check(x.sender) != nil {
			return false
		}
	}
	return true
}

// piece prepares the transfer of one of the sender's partitions.
func (x *Partitioned) piece(i int, mode Mode) *Transfer {
	e := x.endpoint
	t := e.newTransfer(mode, envelopeOf(x.plan.context, x.sender, i), x.peer, x.guard)
	t.Init(e.Progress, t)
	t.Then = &x.job
	t.setBuffer(x.buffer)
	offset := min(i*x.plan.size, t.size)
	t.narrow(offset, min(x.plan.size, t.size-offset))
	x.pieces[i] = t
	return t
}

// Advance implements progress.Task.
func (x *Partitioned) Advance() bool {
	if x.handshake != nil && x.handshake.Done() {
		x.endHandshake()
	}
	if x.handshake != nil || !x.Pending() {
		return false
	}
	if !x.sending && !x.begun {
		x.begun = true
		for i := range x.pieces {
			x.piece(i, receive).post()
		}
	}
	for x.finished < len(x.pieces) && x.pieces[x.finished] != nil && x.pieces[x.finished].Done() {
		x.finished++
	}
	if x.finished == len(x.pieces) {
		x.finish()
	}
	return true
}

func (x *Partitioned) endHandshake() {
	status := x.handshake.Collect()
	x.handshake, x.source, x.tag, x.unmatched = nil, status.Source, status.Tag, status.Err
	if !x.sending {
		x.plan = *mem.At[plan](x.planAt)
		x.pieces = door.Make[*Transfer](x.plan.pieces)
	}
	x.endpoint.Arena.Free(x.planAt, mem.SizeOf[plan]())
}

func (x *Partitioned) finish() {
	x.Status.Source, x.Status.Tag, x.Status.Err = x.source, x.tag, x.unmatched
	for i, t := range x.pieces {
		status := t.Collect()
		x.Status.Bytes += status.Bytes
		if x.Status.Err == nil {
			x.Status.Err = status.Err
		}
		x.pieces[i] = nil
	}
	x.Complete()
}
