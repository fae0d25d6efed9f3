package p2p

import (
	"math"

	"gompi/core/datatype"
	"gompi/core/errs"
	"gompi/core/fault"
	"gompi/core/request"
	"gompi/core/tolerance"
	"gompi/internal/door"
	"gompi/internal/mem"
)

// A SendBuffer is where a process, a session or a communicator keeps its attached buffer for
// buffered sends. The zero value has none attached.
//
// The attached memory serves only as a budget, and is never touched. Copies live in the rank's
// arena, so the budget cannot fragment, and a message needs none of MPI_BSEND_OVERHEAD.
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
	pending    int
	// The incomplete flushes are a list from oldest to next. next has not been started; it counts
	// the copies that the next Iflush will wait for.
	oldest, next *flush
}

func newAttachment(addr mem.Addr, size int) *attachment {
	first := new(flush)
	return &attachment{addr: addr, size: size, oldest: first, next: first}
}

// Attach attaches a buffer.
func (s *SendBuffer) Attach(addr mem.Addr, size int) error {
	if s.attachment != nil {
		return errs.New(errs.Buffer, "a buffer is already attached; detach it first")
	}
	s.attachment = newAttachment(addr, size)
	return nil
}

// Attached reports whether a buffer is attached.
func (s *SendBuffer) Attached() bool { return s.attachment != nil }

// Detach waits until all messages have left the buffer, and returns it. With none attached it
// returns zeros. It needs the ordinary door.
func (e *Endpoint) Detach(s *SendBuffer) (addr mem.Addr, size int) {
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

// inEffect returns the attachment that a send would use, or nil.
func (s *SendBuffer) inEffect() *attachment {
	for s.attachment == nil && s.Outer != nil {
		s = s.Outer
	}
	return s.attachment
}

// Bsend leaves a copy of the message to be sent, and returns.
func (e *Endpoint) Bsend(ch *Channel, b datatype.Buffer, dest, tag int, buffers *SendBuffer) error {
	if err := ch.Guard.Check(dest); err != nil {
		return err
	}
	if a := buffers.inEffect(); dest == ProcNull || a != nil && b.Size() <= a.size-a.used && e.TrySend(ch, b, dest, tag) {
		return nil
	}
	return e.sendCopy(envelopeOf(ch.Context, ch.Rank, tag), e.Peer(ch.Peers.Proc(dest)), ch.Guard, b, buffers)
}

func (e *Endpoint) sendCopy(v envelope, p *Peer, guard *fault.Guard, b datatype.Buffer, s *SendBuffer) error {
	if err := guard.Err(); err != nil || p == nil {
		return err
	}
	size := b.Size()
	a, err := e.roomFor(size, s.inEffect())
	if err != nil {
		if size > e.eagerLimit || !tolerance.UnbufferedBsend.Tolerated() {
			return err
		}
		door.Ordinary(func() { a = newAttachment(0, size) })
	}
	packed, err := e.snapshot(b)
	if err != nil {
		return err
	}
	a.used += size
	a.pending++
	a.next.pending++

	t := e.newTransfer(copied, v, p, guard)
	t.Init(e.Progress, t)
	t.room, t.flush = a, a.next
	t.setBuffer(packed)
	t.send()
	t.Free()
	return nil
}

// roomFor returns a if it has room for size bytes, after polling for as long as that frees some. a
// may be nil.
func (e *Endpoint) roomFor(size int, a *attachment) (*attachment, error) {
	if a == nil {
		return nil, errs.New(errs.Buffer, "a buffered send needs a buffer; attach one with MPI_Buffer_attach")
	}
	for size > a.size-a.used {
		if size > a.size || !e.Progress.Poll() {
			return nil, errs.New(errs.Buffer, "a message of %d bytes does not fit the attached buffer, of whose %d bytes %d are free; attach a larger one",
				size, a.size, a.size-a.used)
		}
	}
	return a, nil
}

// vacate frees a copy that has been sent, and completes the flushes that waited for it.
func (a *attachment) vacate(t *Transfer) {
	t.endpoint.Arena.Free(t.data, t.size)
	a.used -= t.size
	a.pending--
	t.flush.pending--
	for f := a.oldest; f != a.next && f.pending == 0; f = a.oldest {
		a.oldest, f.later = f.later, nil
		f.Complete()
	}
}

// A flush waits for the copies that were in a buffer when it began.
type flush struct {
	request.Request
	pending int // its copies that are newer than the previous flush
	later   *flush
}

// Iflush returns a request that completes when the messages now in the buffer have left it.
func (e *Endpoint) Iflush(s *SendBuffer) *request.Request {
	a := s.attachment
	if a == nil || a.pending == 0 {
		return e.Sent
	}
	f := a.next
	f.Init(e.Progress, (*request.Plain)(nil))
	f.later = door.New[flush]()
	a.next = f.later
	return &f.Request
}
