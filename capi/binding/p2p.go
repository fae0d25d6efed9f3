package binding

import (
	"gompi/core/comm"
	"gompi/core/datatype"
	"gompi/core/p2p"
	"gompi/core/request"
)

// owned returns a request whose errors go to the communicator's handler.
func owned(r *request.Request, c *comm.Comm) *request.Request {
	r.Owner = c
	return r
}

func mpiSend(buf datatype.Buffer, dest, tag int, c *comm.Comm) error {
	if c.Registry.P2P.TrySend(&c.Channel, buf, dest, tag) {
		return nil
	}
	return c.Registry.P2P.Send(&c.Channel, buf, dest, tag, p2p.Standard)
}

func mpiRsend(buf datatype.Buffer, dest, tag int, c *comm.Comm) error {
	return mpiSend(buf, dest, tag, c)
}

func mpiSsend(buf datatype.Buffer, dest, tag int, c *comm.Comm) error {
	return c.Registry.P2P.Send(&c.Channel, buf, dest, tag, p2p.Synchronous)
}

func mpiRecv(buf datatype.Buffer, source, tag int, c *comm.Comm, s status) error {
	if receipt, ok := c.Registry.P2P.TryRecv(&c.Channel, buf, source, tag, nil); ok {
		if s != 0 {
			s.set(new(receipt.Status(source)))
		}
		return nil
	}
	got := c.Registry.P2P.Irecv(&c.Channel, buf, source, tag).Collect()
	s.set(&got)
	return got.Err
}

func mpiIsend(buf datatype.Buffer, dest, tag int, c *comm.Comm) *request.Request {
	e := c.Registry.P2P
	if e.TrySend(&c.Channel, buf, dest, tag) {
		return e.Sent
	}
	return e.Isend(&c.Channel, buf, dest, tag, p2p.Standard).Handover(c)
}

func mpiIrsend(buf datatype.Buffer, dest, tag int, c *comm.Comm) *request.Request {
	return mpiIsend(buf, dest, tag, c)
}

func mpiIssend(buf datatype.Buffer, dest, tag int, c *comm.Comm) *request.Request {
	return c.Registry.P2P.Isend(&c.Channel, buf, dest, tag, p2p.Synchronous).Handover(c)
}

func mpiIrecv(buf datatype.Buffer, source, tag int, c *comm.Comm) *request.Request {
	if source == p2p.ProcNull {
		return c.Registry.P2P.Sent
	}
	return owned(&c.Registry.P2P.Irecv(&c.Channel, buf, source, tag).Request, c)
}

func mpiSendInit(buf datatype.Buffer, dest, tag int, c *comm.Comm) *request.Request {
	return owned(&c.Registry.P2P.SendInit(&c.Channel, buf, dest, tag, p2p.Standard).Request, c)
}

func mpiRsendInit(buf datatype.Buffer, dest, tag int, c *comm.Comm) *request.Request {
	return mpiSendInit(buf, dest, tag, c)
}

func mpiSsendInit(buf datatype.Buffer, dest, tag int, c *comm.Comm) *request.Request {
	return owned(&c.Registry.P2P.SendInit(&c.Channel, buf, dest, tag, p2p.Synchronous).Request, c)
}

func mpiRecvInit(buf datatype.Buffer, source, tag int, c *comm.Comm) *request.Request {
	return owned(&c.Registry.P2P.RecvInit(&c.Channel, buf, source, tag).Request, c)
}

func half(buf datatype.Buffer, rank, tag int) p2p.Half {
	return p2p.Half{Buffer: buf, Rank: rank, Tag: tag}
}

func mpiSendrecv(out datatype.Buffer, dest, sendTag int, in datatype.Buffer, source, recvTag int, c *comm.Comm, s status) error {
	got := c.Registry.P2P.Sendrecv(&c.Channel, half(out, dest, sendTag), half(in, source, recvTag))
	s.set(&got)
	return got.Err
}

func mpiSendrecvReplace(buf datatype.Buffer, dest, sendTag, source, recvTag int, c *comm.Comm, s status) error {
	got := c.Registry.P2P.SendrecvReplace(&c.Channel, half(buf, dest, sendTag), half(buf, source, recvTag))
	s.set(&got)
	return got.Err
}

func mpiIsendrecv(out datatype.Buffer, dest, sendTag int, in datatype.Buffer, source, recvTag int, c *comm.Comm) *request.Request {
	return owned(c.Registry.P2P.Isendrecv(&c.Channel, half(out, dest, sendTag), half(in, source, recvTag)), c)
}

func mpiIsendrecvReplace(buf datatype.Buffer, dest, sendTag, source, recvTag int, c *comm.Comm) (*request.Request, error) {
	r, err := c.Registry.P2P.IsendrecvReplace(&c.Channel, half(buf, dest, sendTag), half(buf, source, recvTag))
	if err != nil {
		return nil, err
	}
	return owned(r, c), nil
}
