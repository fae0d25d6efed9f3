package binding

import (
	"gompi/capi/abi"
	"gompi/core/comm"
	"gompi/core/datatype"
	"gompi/core/errs"
	"gompi/core/p2p"
	"gompi/core/request"
	"gompi/core/session"
	"gompi/internal/mem"
)

func mpiBsend(buf datatype.Buffer, dest, tag int, c *comm.Comm) error {
	return c.Registry.P2P.Bsend(&c.Channel, buf, dest, tag, &c.Buffer)
}

func mpiIbsend(buf datatype.Buffer, dest, tag int, c *comm.Comm) (*request.Request, error) {
	if err := mpiBsend(buf, dest, tag, c); err != nil {
		return nil, err
	}
	return c.Registry.P2P.Sent, nil
}

func mpiBsendInit(buf datatype.Buffer, dest, tag int, c *comm.Comm) *request.Request {
	return owned(&c.Registry.P2P.BsendInit(&c.Channel, buf, dest, tag, &c.Buffer).Request, c)
}

func attachBuffer(attach func(mem.Addr, int) error, addr mem.Addr, size int) error {
	switch {
	case word(addr) == abi.BufferAutomatic:
		size = p2p.Unlimited
	case size < 0:
		return negative(errs.Arg, "size", size)
	case size > 0 && !plausible(word(addr)):
		return errs.New(errs.Buffer, "the buffer's address is %#x, with a size of %d", uintptr(addr), size)
	}
	return attach(addr, size)
}

func detachBuffer(from *p2p.SendBuffer) (mem.Addr, int) {
	return detached(process.Messages.Detach(from))
}

// detached returns a buffer as the program attached it.
func detached(addr mem.Addr, size int) (mem.Addr, int) {
	if size == p2p.Unlimited {
		size = 0
	}
	return addr, size
}

func mpiBufferAttach(addr mem.Addr, size int) error {
	return attachBuffer(process.SendBuffer.Attach, addr, size)
}
func mpiBufferDetach() (mem.Addr, int)  { return detachBuffer(process.SendBuffer) }
func mpiBufferIflush() *request.Request { return process.Messages.Iflush(process.SendBuffer) }
func mpiBufferFlush() error             { return mpiBufferIflush().Finish() }

func mpiCommAttachBuffer(c *comm.Comm, addr mem.Addr, size int) error {
	return attachBuffer(c.Attach, addr, size)
}

func mpiCommDetachBuffer(c *comm.Comm) (mem.Addr, int)  { return detached(c.Detach()) }
func mpiCommIflushBuffer(c *comm.Comm) *request.Request { return process.Messages.Iflush(&c.Buffer) }
func mpiCommFlushBuffer(c *comm.Comm) error             { return mpiCommIflushBuffer(c).Finish() }

func mpiSessionAttachBuffer(s *session.Session, addr mem.Addr, size int) error {
	return attachBuffer(s.Buffer.Attach, addr, size)
}

func mpiSessionDetachBuffer(s *session.Session) (mem.Addr, int) { return detachBuffer(&s.Buffer) }
func mpiSessionIflushBuffer(s *session.Session) *request.Request {
	return process.Messages.Iflush(&s.Buffer)
}
func mpiSessionFlushBuffer(s *session.Session) error { return mpiSessionIflushBuffer(s).Finish() }
