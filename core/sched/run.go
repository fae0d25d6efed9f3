package sched

import (
	"gompi/core/datatype"
	"gompi/core/errs"
	"gompi/core/p2p"
	"gompi/core/progress"
	"gompi/core/request"
	"gompi/internal/door"
)

// A flight is a send or a receive under way.
type flight struct {
	transfer *p2p.Transfer
	step     *Step
}

// Run does all the steps and releases the schedule.
func (s *Schedule) Run() error {
	s.tag = s.sequence.nextTag(blocking)
	s.blocking, s.next, s.err = true, 0, s.Guard().Err()
	for t := s.advance(); t != nil; t = s.advance() {
		t.Wait()
	}
	err := s.err
	s.Release()
	s.pool.Messages.Progress.Tick(progress.Light)
	return err
}

// Start begins the steps, and returns the request that completes with the last.
func (s *Schedule) Start() *request.Request {
	s.tag = s.sequence.nextTag(nonblocking)
	s.request.Init(s.pool.Messages.Progress, (*operation)(s))
	s.begin()
	return &s.request
}

// Persist returns a persistent request, each start of which does the steps again.
func (s *Schedule) Persist() *request.Request {
	s.tag = s.sequence.nextTag(persistent)
	s.request.InitPersistent(s.pool.Messages.Progress, (*operation)(s))
	return &s.request
}

func (s *Schedule) begin() {
	s.blocking, s.next, s.err = false, 0, s.Guard().Err()
	if s.resume(); s.request.Pending() {
		s.pool.Messages.Progress.Delegate()
	}
}

// resume goes on in the background. Only the one transfer that stops it can schedule its job, so
// no other thread gets at the schedule while a user's operation has released the engine.
func (s *Schedule) resume() {
	if t := s.advance(); t != nil {
		t.Then = &s.job
		return
	}
	s.request.Status.Err = s.err
	s.request.Complete()
}

// advance does steps until it must wait for a transfer, which it returns, or all are done.
func (s *Schedule) advance() *p2p.Transfer {
	for ; ; s.next++ {
		if s.awaiting {
			if t := s.collect(); t != nil {
				return t
			}
		}
		if s.next == len(s.steps) {
			return nil
		}
		step := &s.steps[s.next]
		s.do(step)
		s.awaiting = step.Awaited && len(s.inFlight) > 0
	}
}

func (s *Schedule) do(step *Step) {
	messages, ch, b := s.pool.Messages, &s.channels[step.channel], step.Buffer
	if s.err != nil && step.Kind != Call && s.Guard().Err() != nil {
		return // the data that it would work on may never have come
	}
	var t *p2p.Transfer
	switch step.Kind {
	case Send:
		if !messages.TrySend(ch, b, step.Peer, s.tag) {
			t = messages.Isend(ch, b, step.Peer, s.tag, p2p.Standard)
		}
	case Recv:
		t = s.receive(ch, step, nil)
	case RecvFold:
		t = s.receive(ch, step, &step.fold)
	case Copy:
		s.note(s.copy(b, step.Source, ch.Rank))
	case Call:
		skip, err := step.action(s, b.Addr) //door:calls coll\.\w+Step$
		s.note(err)
		s.next += min(skip, len(s.steps)-1-s.next)
	default:
		s.note(s.fold(b.Addr, step.Source.Addr, step.fold.Other, b.Count))
	}
	if t != nil {
		s.inFlight = door.Append(s.inFlight, flight{t, step})
	}
}

// receive starts a step's receive. If the caller waits for just that, it may be over at once, and
// then there is no transfer.
func (s *Schedule) receive(ch *p2p.Channel, step *Step, fold *p2p.Fold) *p2p.Transfer {
	messages := s.pool.Messages
	if s.blocking && step.Awaited && len(s.inFlight) == 0 {
		if got, ok := messages.TryRecv(ch, step.Buffer, step.Peer, s.tag, fold); ok {
			s.checkReceived(step, got.Bytes)
			return nil
		}
	}
	return messages.IrecvFold(ch, step.Buffer, step.Peer, s.tag, fold)
}

func (s *Schedule) checkReceived(step *Step, size int) {
	if s.Exact && size < step.Buffer.Size() {
		s.note(Mismatch(size, step.Buffer.Size(), step.Peer))
	}
}

// collect retires the transfers that are over, and returns the first that is not.
func (s *Schedule) collect() *p2p.Transfer {
	for ; s.landed < len(s.inFlight); s.landed++ {
		f := &s.inFlight[s.landed]
		t := f.transfer
		if t.Pending() {
			return t
		}
		if t.Status.Err != nil {
			s.note(Failure(&t.Status))
		} else if f.step.Kind != Send {
			s.checkReceived(f.step, t.Status.Bytes)
		}
		t.Retire()
	}
	s.inFlight, s.landed, s.awaiting = s.inFlight[:0], 0, false
	return nil
}

func (s *Schedule) note(err error) {
	if err != nil && s.err == nil {
		s.err = err
	}
}

// CopyBlock copies as much of a rank's own block as fits dst, and reports if that was not all.
func CopyBlock(dst, src datatype.Buffer, rank int) error {
	room, size := dst.Size(), src.Size()
	datatype.Copy(dst, src, min(room, size))
	if size > room {
		return Mismatch(size, room, rank)
	}
	return nil
}

// Failure returns the error of one of a collective's own messages, whose tag would mean nothing to the program.
func Failure(status *request.Status) error {
	if errs.ClassOf(status.Err) != errs.Truncate {
		return status.Err
	}
	return errs.New(errs.Truncate, "rank %d gave more than the %d bytes that were expected; all ranks must make the same "+
		"collective call, with counts and datatypes that agree", status.Source, status.Bytes)
}

// Mismatch returns the error for a rank that gave another number of bytes than was expected.
func Mismatch(given, expected, rank int) error {
	class := errs.NotSame
	if given > expected {
		class = errs.Truncate
	}
	return errs.New(class, "rank %d gave %d bytes where %d were expected; all ranks' counts and datatypes must agree",
		rank, given, expected)
}

// An operation is a schedule as packages request and progress see it.
type operation Schedule

func (o *operation) Start() error {
	(*Schedule)(o).begin()
	return nil
}

func (o *operation) Advance() bool {
	(*Schedule)(o).resume()
	return true
}

func (o *operation) Cancel() error {
	return errs.New(errs.Request, "a collective operation cannot be cancelled")
}

func (o *operation) Release() { (*Schedule)(o).Release() }

// FirstError keeps the first error of a collective that goes on, since other ranks count on it.
func FirstError(earlier, later error) error {
	if earlier != nil {
		return earlier
	}
	return later
}
