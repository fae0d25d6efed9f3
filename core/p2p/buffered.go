package p2p

import (
	"math"

	"gompi/core/datatype"
	"gompi/core/errs"
	"gompi/core/request"
	"gompi/internal/door"
	"gompi/internal/mem"
)

// A SendBuffer is the place where a process, a session or a communicator can have a buffer attached
// for buffered sends. The zero value has none.
//
// The attached memory is a budget and is never touched. Copies come from the rank's arena, so the
// room cannot fragment, and a message costs none of MPI_BSEND_OVERHEAD.
type SendBuffer struct {
	// Outer is used when nothing is attached here.
	Outer *SendBuffer

	attachment *attachment
}

// Unlimited is the size of an automatic buffer.
const Unlimited = math.MaxInt

type attachment struct {
	addr       mem.Addr
	size, used int
	sent       int // copies, ever
	pending    int
	flushes    []*flush
}

// Attach gives the place a buffer.
func (s *SendBuffer) Attach(addr mem.Addr, size int) error {
	if s.attachment != nil {
		return errs.New(errs.Buffer, "a buffer is already attached; detach it first")
	}
	s.attachment = &attachment{addr: addr, size: size}
	return nil
}

// Attached reports whether the place has a buffer.
func (s *SendBuffer) Attached() bool { return s.attachment != nil }

// Detach waits until all messages have left the buffer, and returns it. With none attached it
// returns zeros. It is for the ordinary door.
func (e *Engine) Detach(s *SendBuffer) (addr mem.Addr, size int) {
	a := s.attachment
	if a == nil {
		return 0, 0
	}
	s.attachment = nil
	for w := e.Progress.Waiter(); a.pending > 0; {
		w.Step()
	}
	return a.addr, a.size
}

// Bsend leaves a copy of the message to be sent, and returns.
func (e *Engine) Bsend(ch *Channel, b datatype.Buffer, dest, tag int, buffers *SendBuffer) error {
	if dest == ProcNull {
		return nil
	}
	return e.sendCopy(envelopeOf(ch.Context, ch.Rank, tag), e.Peer(ch.Peers.Proc(dest)), b, buffers)
}

func (e *Engine) sendCopy(v envelope, p *Peer, b datatype.Buffer, s *SendBuffer) error {
	if p == nil {
		return nil
	}
	for s.attachment == nil && s.Outer != nil {
		s = s.Outer
	}
	a, size := s.attachment, b.Size()
	if a == nil {
		return errs.New(errs.Buffer, "a buffered send needs a buffer; attach one with MPI_Buffer_attach")
	}
	for size > a.size-a.used {
		if size > a.size || !e.Progress.Poll() {
			return errs.New(errs.Buffer, "a message of %d bytes does not fit the attached buffer, of whose %d bytes %d are free; attach a larger one",
				size, a.size, a.size-a.used)
		}
	}
	packed, err := e.snapshot(b)
	if err != nil {
		return err
	}
	a.used += size
	a.pending++
	a.sent++

	t := e.newTransfer(copied, v, p)
	t.Init(e.Progress, t)
	t.room, t.sequence = a, a.sent
	t.aim(packed)
	t.send()
	t.Free()
	return nil
}

// vacate is called when a copy has been sent.
func (a *attachment) vacate(t *Transfer) {
	t.engine.Arena.Free(t.data, t.size)
	a.used -= t.size
	a.pending--
	kept := 0
	for _, f := range a.flushes {
		if t.sequence <= f.last {
			f.pending--
		}
		if f.pending == 0 {
			f.Complete()
			continue
		}
		a.flushes[kept] = f
		kept++
	}
	a.flushes = a.flushes[:kept]
}

// A flush waits for the copies that were in a buffer when it began.
type flush struct {
	request.Request
	last, pending int
}

// Iflush returns a request that completes when the messages now in the buffer have left it.
func (e *Engine) Iflush(s *SendBuffer) *request.Request {
	f := door.New[flush]()
	f.Init(e.Progress, (*request.Plain)(nil))
	if a := s.attachment; a != nil && a.pending > 0 {
		f.last, f.pending = a.sent, a.pending
		a.flushes = door.Append(a.flushes, f)
	} else {
		f.Complete()
	}
	return &f.Request
}
