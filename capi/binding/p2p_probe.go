package binding

import (
	"gompi/capi/abi"
	"gompi/core/comm"
	"gompi/core/datatype"
	"gompi/core/p2p"
	"gompi/core/request"
	"gompi/core/tolerance"
)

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

func mpiIprobe(source, tag int, c *comm.Comm, s status) bool {
	return found(c.Registry.P2P.Iprobe(&c.Channel, source, tag), s)
}

func mpiProbe(source, tag int, c *comm.Comm, s status) {
	found(c.Registry.P2P.Probe(&c.Channel, source, tag), s)
}

func mpiImprobe(source, tag int, c *comm.Comm, s status) (bool, *p2p.Message) {
	m := c.Registry.P2P.Iprobe(&c.Channel, source, tag)
	if !found(m, s) {
		return false, nil
	}
	return true, c.Registry.P2P.Claim(m, c)
}

func mpiMprobe(source, tag int, c *comm.Comm, s status) *p2p.Message {
	m := c.Registry.P2P.Probe(&c.Channel, source, tag)
	found(m, s)
	return c.Registry.P2P.Claim(m, c)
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
	owner, err := retire(r)
	return raiseIf(owner, err)
}
