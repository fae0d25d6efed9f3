package mpi

import (
	"gompi/core/api"
	"gompi/core/call"
	"gompi/core/comm"
	"gompi/core/datatype"
	"gompi/core/errs"
	"gompi/core/request"
)

// The ranks and the tag that are not ordinary ones. Tags are from 0 to 2,147,483,647.
const (
	AnySource = request.AnySource // a receive takes a message from any rank
	AnyTag    = request.AnyTag    // a receive takes a message with any tag
	ProcNull  = request.ProcNull  // a send to it or a receive from it does nothing
)

// A Status describes a message that was received or probed.
type Status struct {
	Source, Tag int
	Count       int // of elements
}

var (
	fnSend     = describe("Send", "MPI_Send")
	fnIsend    = describe("Isend", "MPI_Isend")
	fnIssend   = describe("Issend", "MPI_Issend")
	fnRecv     = describe("Recv", "MPI_Recv")
	fnIrecv    = describe("Irecv", "MPI_Irecv")
	fnSendrecv = describe("Sendrecv", "MPI_Sendrecv")
)

// Send sends buf to the rank dest, and returns when buf may be changed. That may not be until the
// receiver has asked for the message.
func Send[T any](c *Comm, buf []T, dest, tag int) error {
	if c.trySend(sliceOf(buf), dest, tag) {
		return nil
	}
	return c.begin(fnSend).sending(sliceOf(buf)).to(dest, tag).call(send)
}

// Isend starts a [Send].
func Isend[T any](c *Comm, buf []T, dest, tag int) Request {
	return c.begin(fnIsend).sending(sliceOf(buf)).to(dest, tag).start(isend)
}

// Issend starts a send that is not complete until a receive has matched it.
func Issend[T any](c *Comm, buf []T, dest, tag int) Request {
	return c.begin(fnIssend).sending(sliceOf(buf)).to(dest, tag).start(issend)
}

// Recv receives a message into the start of buf. A longer message fills buf and gives [ErrTruncate].
func Recv[T any](c *Comm, buf []T, source, tag int) (Status, error) {
	if s, received, err := c.tryRecv(sliceOf(buf), source, tag); received {
		return s, err
	}
	return c.begin(fnRecv).receiving(sliceOf(buf)).from(source, tag).receive()
}

// Irecv starts a [Recv].
func Irecv[T any](c *Comm, buf []T, source, tag int) Request {
	return c.begin(fnIrecv).receiving(sliceOf(buf)).from(source, tag).start(irecv)
}

// Sendrecv sends and receives at once, so ranks that all do so cannot block each other. If send and
// recv are the same slice, the message that arrives replaces the one that is sent.
func Sendrecv[T any](c *Comm, send []T, dest int, recv []T, source, tag int) (s Status, err error) {
	o := c.begin(fnSendrecv).sending(sliceOf(send)).to(dest, tag).receiving(sliceOf(recv)).from(source, tag)
	transfer := api.Sendrecv
	if o.send.Buffer == o.recv.Buffer {
		transfer = replace
	} else {
		o.apart()
	}
	err = o.call(func(o *operation) (err error) {
		s, err = o.received(transfer(o.send.Buffer, dest, tag, o.recv.Buffer, source, tag, o.comm))
		return err
	})
	return s, err
}

func replace(buf datatype.Buffer, dest, sendTag int, _ datatype.Buffer, source, recvTag int, c *comm.Comm) request.Status {
	return api.SendrecvReplace(buf, dest, sendTag, source, recvTag, c)
}

func (o *operation) sending(s slice) *operation {
	o.send.set(o, s)
	return o
}

func (o *operation) receiving(s slice) *operation {
	o.recv.set(o, s)
	return o
}

func (o *operation) to(dest, tag int) *operation {
	if o.err == nil && dest != ProcNull {
		o.err = api.CheckRank(dest, o.comm.Size())
	}
	o.dest = call.Envelope{Rank: dest, Tag: tag}
	return o.fail(api.CheckTag(tag))
}

func (o *operation) from(source, tag int) *operation {
	if o.err == nil && source != ProcNull && source != AnySource {
		o.err = api.CheckRank(source, o.comm.Size())
	}
	if o.source = (call.Envelope{Rank: source, Tag: tag}); tag != AnyTag {
		o.fail(api.CheckTag(tag))
	}
	return o
}

func send(o *operation) error {
	if o.unbuffered {
		return api.Ssend(o.send.Buffer, o.dest.Rank, o.dest.Tag, o.comm)
	}
	return api.Send(o.send.Buffer, o.dest.Rank, o.dest.Tag, o.comm)
}

func isend(o *operation) error {
	if o.unbuffered {
		return issend(o)
	}
	o.request = api.Isend(o.send.Buffer, o.dest.Rank, o.dest.Tag, o.comm)
	return nil
}

func issend(o *operation) error {
	o.request = api.Issend(o.send.Buffer, o.dest.Rank, o.dest.Tag, o.comm)
	return nil
}

func irecv(o *operation) error {
	o.request = api.Irecv(o.recv.Buffer, o.source.Rank, o.source.Tag, o.comm)
	return nil
}

// receive ends the chain of a blocking receive.
func (o *operation) receive() (s Status, err error) {
	err = o.call(func(o *operation) (err error) {
		s, err = o.received(o.rank.Messages.Recv(&o.comm.Channel, o.recv.Buffer, o.source.Rank, o.source.Tag))
		return err
	})
	return s, err
}

// received converts the status of the operation's receive.
func (o *operation) received(got request.Status) (Status, error) {
	if got.Source >= 0 {
		o.matched = call.Envelope{Rank: got.Source, Tag: got.Tag}
	}
	s, element := Status{got.Source, got.Tag, o.recv.Count}, o.recv.Type
	if o.recv.element != nil {
		element = o.recv.element
	} else if got.Bytes == o.recv.Size() { // which spares the common case a division
		return s, got.Err
	}
	err := s.count(got.Bytes, element)
	return s, api.FirstError(got.Err, err)
}

// count sets the number of elements in a message of so many bytes.
func (s *Status) count(bytes int, element *datatype.Type) error {
	if s.Count = bytes / element.Size(); bytes%element.Size() != 0 {
		return errs.New(errs.Type, "a message of %d bytes from rank %d with tag %d is not a whole number of elements of %d bytes",
			bytes, s.Source, s.Tag, element.Size())
	}
	return nil
}
