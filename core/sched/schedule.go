package sched

import (
	"math"

	"gompi/core/datatype"
	"gompi/core/errs"
	"gompi/core/fault"
	"gompi/core/p2p"
	"gompi/core/progress"
	"gompi/core/request"
	"gompi/internal/door"
	"gompi/internal/mem"
)

// A Pool holds a rank's schedules. They keep their lists between uses, so that building one
// allocates nothing once the pool is warm.
type Pool struct {
	Messages *p2p.Endpoint

	all  []*Schedule // so that the collector sees those that only a caller holds
	free *Schedule
}

// A Schedule is a list of steps, and how far it has come.
type Schedule struct {
	// Reducer is the operation of the steps that combine.
	Reducer Reducer
	// Exact makes a message that is shorter than its buffer an error.
	Exact bool

	steps    []Step
	channels [2]p2p.Channel
	channel  uint8 // of the steps being added
	sequence *Sequence
	tag      int
	scratch  []block
	refused  error // why some scratch memory is missing

	blocking bool // the caller does nothing else until the steps are done
	next     int  // step
	inFlight []flight
	landed   int  // how many of those are over
	awaiting bool // the next step waits for them all
	err      error

	kept, idle bool // see Keep; idle once it is released

	request  request.Request
	job      progress.Job
	pool     *Pool
	nextFree *Schedule
}

type block struct {
	addr mem.Addr
	size int
}

// New returns an empty schedule whose messages travel on ch, with a tag from the channel's sequence.
func (p *Pool) New(ch *p2p.Channel, sequence *Sequence) *Schedule {
	if p.free == nil {
		door.Ordinary(p.grow)
	}
	s := p.free
	p.free = s.nextFree
	s.channels[0], s.sequence = *ch, sequence
	return s
}

func (p *Pool) grow() {
	s := &Schedule{pool: p}
	s.job.Task = (*operation)(s)
	p.all, p.free = append(p.all, s), s
}

// Scratch returns size bytes that last as long as the schedule. If there is no memory for them,
// Built says so.
func (s *Schedule) Scratch(size int) mem.Addr {
	if size == 0 {
		return 0
	}
	addr := s.pool.Messages.Arena.Alloc(size)
	if addr == 0 {
		s.refused = NoScratch(size)
		return 0
	}
	s.scratch = door.Append(s.scratch, block{addr, size})
	return addr
}

// NoScratch returns the error for scratch memory that the kernel refused.
func NoScratch(size int) error {
	return errs.New(errs.NoMem, "no memory for %d bytes of a collective's scratch space", size)
}

// Built returns the finished schedule, or releases it and says why it cannot run.
func (s *Schedule) Built() (*Schedule, error) {
	if err := s.refused; err != nil {
		s.Release()
		return nil, err
	}
	s.Await()
	return s, nil
}

// Release gives back a schedule that was never started. One that was releases itself. A kept one
// only becomes idle.
func (s *Schedule) Release() {
	if s.kept {
		s.idle = true
		return
	}
	for _, b := range s.scratch {
		s.pool.Messages.Arena.Free(b.addr, b.size)
	}
	s.steps, s.scratch = s.steps[:0], s.scratch[:0]
	s.Exact, s.channel, s.refused = false, 0, nil
	s.nextFree, s.pool.free = s.pool.free, s
}

// A Kind says what a step does.
type Kind uint8

// The kinds of step, named for the methods that add them.
const (
	Send Kind = iota
	Recv
	RecvFold
	Copy
	Combine
	Call
)

// A Step is one thing that a schedule does.
type Step struct {
	Kind    Kind
	Awaited bool // an Await follows
	Peer    int
	Buffer  datatype.Buffer // what is sent, or written
	Source  datatype.Buffer // of a copy; a combination's left operand

	channel uint8
	fold    p2p.Fold // its Other is also a combination's right operand
	action  Action
}

// Steps returns the steps. An Action may change the buffers of those that follow it.
func (s *Schedule) Steps() []Step { return s.steps }

func (s *Schedule) add(kind Kind, b datatype.Buffer, peer int) *Step {
	n := len(s.steps)
	if n < cap(s.steps) {
		s.steps = s.steps[:n+1]
	} else {
		s.steps = door.Append(s.steps, Step{})
	}
	step := &s.steps[n]
	step.Kind, step.Awaited, step.Buffer, step.Peer, step.channel = kind, false, b, peer, s.channel
	return step
}

// Detour makes the steps added from now on use a second channel, until Rejoin.
func (s *Schedule) Detour(ch *p2p.Channel) { s.channels[1], s.channel = *ch, 1 }

// Rejoin makes the steps added from now on use the schedule's own channel.
func (s *Schedule) Rejoin() { s.channel = 0 }

// Send adds a step that starts to send b.
func (s *Schedule) Send(b datatype.Buffer, to int) { s.add(Send, b, to) }

// Recv adds a step that starts to receive into b.
func (s *Schedule) Recv(b datatype.Buffer, from int) { s.add(Recv, b, from) }

// RecvFold adds a step that starts to receive size bytes, and leaves in dst their combination with
// other as they come out of the ring. It needs a Reducer that Streams.
func (s *Schedule) RecvFold(dst, other mem.Addr, otherFirst bool, size, from int) {
	s.add(RecvFold, datatype.Bytes(dst, size), from).fold = p2p.Fold{
		Kernel: s.Reducer.Kernel, Width: s.Reducer.Width, Other: other, OtherFirst: otherFirst,
	}
}

// Copy adds a step that copies src to dst, as a message would.
func (s *Schedule) Copy(dst, src datatype.Buffer) {
	if dst != src {
		s.add(Copy, dst, 0).Source = src
	}
}

// Combine adds a step that sets size bytes at dst to left op right; dst may be either.
func (s *Schedule) Combine(dst, left, right mem.Addr, size int) {
	if size > 0 {
		step := s.add(Combine, datatype.Bytes(dst, size), 0)
		step.Source.Addr, step.fold.Other = left, right
	}
}

// An Action is work that depends on what earlier steps have brought. It returns how many of the
// following steps to leave out.
type Action func(s *Schedule, state mem.Addr) (skip int, err error)

// Rest is what an Action skips to end the schedule.
const Rest = math.MaxInt

// Call adds a step that runs an action.
func (s *Schedule) Call(action Action, state mem.Addr) {
	s.add(Call, datatype.Bytes(state, 0), 0).action = action
}

// Guard says whether a failure has ended the schedule. It then runs only its actions, so that they can clean up.
func (s *Schedule) Guard() *fault.Guard { return s.channels[0].Guard }

// Failed reports whether some step so far has failed.
func (s *Schedule) Failed() bool { return s.err != nil }

// Messages returns the rank's endpoint.
func (s *Schedule) Messages() *p2p.Endpoint { return s.pool.Messages }

// Await makes later steps wait for all sends and receives so far.
func (s *Schedule) Await() {
	if n := len(s.steps); n > 0 {
		s.steps[n-1].Awaited = true
	}
}
