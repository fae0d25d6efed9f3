package pmi

import (
	"errors"

	"gompi/internal/descriptor"
)

// BarrierWithMemory is Barrier, after which every rank has a descriptor of the same new and empty memfd.
// It needs Client.Ours. The launcher's socket reaches ranks that share no namespace, as in containers.
func (c *Client) BarrierWithMemory() (fd int, err error) {
	p, err := c.ours()
	if err != nil {
		return 0, err
	}
	reply, err := p.call("cmd=barrier_in memory=1", "barrier_out")
	switch fd, p.file = p.file, 0; {
	case err != nil:
		return 0, err
	case fd == 0:
		return 0, errors.New("the launcher could not hand over shared memory: " + unescape(reply.field("fault")))
	}
	return fd, nil
}

// leaveBarrierWithMemory answers the ranks that have called BarrierWithMemory.
func (s *Server) leaveBarrierWithMemory() {
	fd, err := descriptor.Memory("gompi")
	if err == nil {
		defer descriptor.Hold(fd).Close() //nolint:errcheck // nothing was written
	}
	for _, session := range s.waiting {
		if err == nil {
			err = session.handler.ReplyWithFile("cmd=barrier_out\n", fd)
		}
		if err != nil {
			session.reply("barrier_out fault=%s", escape(err.Error()))
		}
	}
}
