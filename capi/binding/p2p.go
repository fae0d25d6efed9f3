package binding

import (
	"gompi/capi/abi"
	"gompi/core/api"
	"gompi/core/comm"
	"gompi/core/datatype"
	"gompi/core/p2p"
	"gompi/core/request"
	"gompi/core/session"
	"gompi/core/tolerance"
	"gompi/internal/door"
	"gompi/internal/mem"
)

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

func mpiSendrecv(out datatype.Buffer, dest, sendTag int, in datatype.Buffer, source, recvTag int, c *comm.Comm, s status) error {
	got := c.Registry.P2P.Sendrecv(&c.Channel, api.Half(out, dest, sendTag), api.Half(in, source, recvTag))
	s.set(&got)
	return got.Err
}

func mpiSendrecvReplace(buf datatype.Buffer, dest, sendTag, source, recvTag int, c *comm.Comm, s status) error {
	got := c.Registry.P2P.SendrecvReplace(&c.Channel, api.Half(buf, dest, sendTag), api.Half(buf, source, recvTag))
	s.set(&got)
	return got.Err
}

// A messageTable has one handle, MPI_MESSAGE_NO_PROC, for all messages from the null process.
type messageTable struct{ handleTable[p2p.Message] }

var messages = messageTable{handleTable[p2p.Message]{family: messageFamily}}

func init() {
	preparations = append(preparations, func() { messages.define(abi.MessageNoProc, p2p.FromProcNull) })
}

func (t *messageTable) out(at word, m *p2p.Message) error {
	if m == p2p.FromProcNull {
		handleRef(at).set(abi.MessageNoProc)
		return nil
	}
	return t.handleTable.out(at, m)
}

// found sets the status if a probe found a message.
func found(m *p2p.Message, s status) bool {
	if m != nil {
		describe(m, s)
	}
	return m != nil
}

func describe(m *p2p.Message, s status) {
	about := m.Status()
	if s.set(&about); tolerance.ProbeErrorField.Applies() {
		s.setError(abi.Success)
	}
}

func mpiIprobe(source, tag int, c *comm.Comm, s status) (bool, error) {
	m, err := c.Registry.P2P.Iprobe(&c.Channel, source, tag)
	return found(m, s), err
}

func mpiProbe(source, tag int, c *comm.Comm, s status) error {
	m, err := c.Registry.P2P.Probe(&c.Channel, source, tag)
	found(m, s)
	return err
}

func mpiImprobe(source, tag int, c *comm.Comm, s status) (bool, *p2p.Message, error) {
	m, err := c.Registry.P2P.Iprobe(&c.Channel, source, tag)
	if !found(m, s) {
		return false, nil, err
	}
	return true, c.Registry.P2P.Claim(m, c), nil
}

func mpiMprobe(source, tag int, c *comm.Comm, s status) (*p2p.Message, error) {
	m, err := c.Registry.P2P.Probe(&c.Channel, source, tag)
	if !found(m, s) {
		return nil, err
	}
	return c.Registry.P2P.Claim(m, c), nil
}

func mpiImrecv(buf datatype.Buffer, at handleRef) (*request.Request, error) {
	m, err := messages.arg(at.get())
	if err != nil {
		return nil, err
	}
	messages.clear(at)
	return &process.Messages.IrecvMessage(m, buf).Request, nil
}

func mpiMrecv(buf datatype.Buffer, at handleRef, s status) error {
	r, err := mpiImrecv(buf, at)
	if err != nil {
		return err
	}
	r.Wait()
	s.set(&r.Status)
	return api.Raise(r.End())
}

func attachBuffer(attach func(mem.Addr, int) error, addr mem.Addr, size int) error {
	if word(addr) == abi.BufferAutomatic {
		return attach(addr, p2p.Unlimited)
	}
	door.CheckMemory(addr, size, door.Writes)
	return api.Attach(attach, addr, size)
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
