package api

import (
	"gompi/core/comm"
	"gompi/core/datatype"
	"gompi/core/errs"
	"gompi/core/p2p"
	"gompi/core/request"
	"gompi/internal/mem"
)

// owned returns a request whose errors go to the communicator's handler.
func owned(r *request.Request, c *comm.Comm) *request.Request {
	r.Owner = c
	return r
}

func Send(buf datatype.Buffer, dest, tag int, c *comm.Comm) error {
	if c.Registry.P2P.TrySend(&c.Channel, buf, dest, tag) {
		return nil
	}
	return c.Registry.P2P.Send(&c.Channel, buf, dest, tag, p2p.Standard)
}

func Ssend(buf datatype.Buffer, dest, tag int, c *comm.Comm) error {
	return c.Registry.P2P.Send(&c.Channel, buf, dest, tag, p2p.Synchronous)
}

func Isend(buf datatype.Buffer, dest, tag int, c *comm.Comm) *request.Request {
	e := c.Registry.P2P
	if e.TrySend(&c.Channel, buf, dest, tag) {
		return e.Sent
	}
	return e.Isend(&c.Channel, buf, dest, tag, p2p.Standard).Handover(c)
}

func Issend(buf datatype.Buffer, dest, tag int, c *comm.Comm) *request.Request {
	return c.Registry.P2P.Isend(&c.Channel, buf, dest, tag, p2p.Synchronous).Handover(c)
}

func Irecv(buf datatype.Buffer, source, tag int, c *comm.Comm) *request.Request {
	if source == p2p.ProcNull && c.Guard.Err() == nil {
		return c.Registry.P2P.Sent
	}
	return owned(&c.Registry.P2P.Irecv(&c.Channel, buf, source, tag).Request, c)
}

func SendInit(buf datatype.Buffer, dest, tag int, c *comm.Comm) *request.Request {
	return owned(&c.Registry.P2P.SendInit(&c.Channel, buf, dest, tag, p2p.Standard).Request, c)
}

func SsendInit(buf datatype.Buffer, dest, tag int, c *comm.Comm) *request.Request {
	return owned(&c.Registry.P2P.SendInit(&c.Channel, buf, dest, tag, p2p.Synchronous).Request, c)
}

func RecvInit(buf datatype.Buffer, source, tag int, c *comm.Comm) *request.Request {
	return owned(&c.Registry.P2P.RecvInit(&c.Channel, buf, source, tag).Request, c)
}

// Half describes one direction of a send-receive.
func Half(buf datatype.Buffer, rank, tag int) p2p.Half {
	return p2p.Half{Buffer: buf, Rank: rank, Tag: tag}
}

func Sendrecv(out datatype.Buffer, dest, sendTag int, in datatype.Buffer, source, recvTag int, c *comm.Comm) request.Status {
	return c.Registry.P2P.Sendrecv(&c.Channel, Half(out, dest, sendTag), Half(in, source, recvTag))
}

func SendrecvReplace(buf datatype.Buffer, dest, sendTag, source, recvTag int, c *comm.Comm) request.Status {
	return c.Registry.P2P.SendrecvReplace(&c.Channel, Half(buf, dest, sendTag), Half(buf, source, recvTag))
}

func Isendrecv(out datatype.Buffer, dest, sendTag int, in datatype.Buffer, source, recvTag int, c *comm.Comm) *request.Request {
	return owned(c.Registry.P2P.Isendrecv(&c.Channel, Half(out, dest, sendTag), Half(in, source, recvTag)), c)
}

func IsendrecvReplace(buf datatype.Buffer, dest, sendTag, source, recvTag int, c *comm.Comm) (*request.Request, error) {
	r, err := c.Registry.P2P.IsendrecvReplace(&c.Channel, Half(buf, dest, sendTag), Half(buf, source, recvTag))
	if err != nil {
		return nil, err
	}
	return owned(r, c), nil
}

func Bsend(buf datatype.Buffer, dest, tag int, c *comm.Comm) error {
	return c.Registry.P2P.Bsend(&c.Channel, buf, dest, tag, &c.Buffer)
}

func Ibsend(buf datatype.Buffer, dest, tag int, c *comm.Comm) (*request.Request, error) {
	if err := Bsend(buf, dest, tag, c); err != nil {
		return nil, err
	}
	return c.Registry.P2P.Sent, nil
}

func BsendInit(buf datatype.Buffer, dest, tag int, c *comm.Comm) *request.Request {
	return owned(&c.Registry.P2P.BsendInit(&c.Channel, buf, dest, tag, &c.Buffer).Request, c)
}

// Attach checks the arguments of a call that attaches a buffer for buffered sends, and has attach take it.
func Attach(attach func(mem.Addr, int) error, addr mem.Addr, size int) error {
	switch {
	case size < 0:
		return Negative(errs.Arg, "size", size)
	case size > 0 && !Plausible(addr):
		return errs.New(errs.Buffer, "the buffer's address is %#x, with a size of %d", uintptr(addr), size)
	}
	return attach(addr, size)
}
