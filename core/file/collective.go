package file

import (
	"gompi/core/coll"
	"gompi/core/datatype"
	"gompi/core/errs"
	"gompi/core/op"
	"gompi/core/progress"
	"gompi/core/request"
	"gompi/core/sched"
	"gompi/internal/door"
	"gompi/internal/mem"
)

// collectives is the queue of a file's collective accesses. They run one at a time, so that every
// rank starts their own collective operations in the same order. Each goes through three phases:
//
//  1. The ranks gather each other's summaries.
//  2. They exchange stripes, or else each moves its data alone.
//  3. They agree on whether it worked.
type collectives struct {
	file  *File
	job   progress.Job
	queue []*transfer

	// The state of the first in the queue.
	phase      func() bool // goes on with it, and reports whether the phase is over
	step       *request.Request
	exchange   *exchange
	aggregated bool

	// What the ranks tell each other lies outside Go's heap: an errs.Class, then a summary for each.
	verdict   mem.Addr
	summaries []summary
}

func (c *collectives) init(f *File) error {
	c.file, c.job.Task, c.phase = f, c, c.announce
	if c.verdict = f.engine.Arena.Alloc(c.scratchSize()); c.verdict == 0 {
		return noScratch(c.scratchSize())
	}
	c.summaries = mem.Slice[summary](c.verdict.Add(wordSize), f.team.Size())
	return nil
}

func (c *collectives) scratchSize() int { return wordSize + c.file.team.Size()*mem.SizeOf[summary]() }

func (c *collectives) free() {
	if c.verdict != 0 {
		c.file.engine.Arena.Free(c.verdict, c.scratchSize())
	}
}

func (c *collectives) add(t *transfer) {
	c.queue = append(c.queue, t)
	c.file.engine.Progress.Schedule(&c.job)
	c.file.engine.Progress.Poll()
}

// drain waits until the queue is empty. Every other collective call on the file does so first.
func (c *collectives) drain() {
	for w := c.file.engine.Progress.Waiter(); len(c.queue) > 0; {
		w.Step()
	}
}

// Advance is for the progress engine. It is scheduled only when something has happened.
func (c *collectives) Advance() bool {
	door.Ordinary(func() {
		for len(c.queue) > 0 && c.stepped() && c.phase() {
		}
	})
	return true
}

// launch starts a collective operation, for which the next phase waits.
func (c *collectives) launch(s *sched.Schedule, err error) {
	if c.queue[0].fail(err); err == nil {
		c.step = s.Start()
	}
}

func (c *collectives) stepped() bool {
	if c.step != nil {
		if !c.await(c.step) {
			return false
		}
		c.queue[0].fail(c.step.Finish())
		c.step = nil
	}
	return true
}

// await reports whether r is complete. If not, the queue is advanced when it is.
func (c *collectives) await(r *request.Request) bool {
	if r.Pending() {
		r.Then = &c.job
	}
	return !r.Pending()
}

func (c *collectives) announce() bool {
	t, team, hints := c.queue[0], c.file.team, c.file.hints
	mine := summary{bytes: t.walk.left, stripe: hints.stripe, aggregators: hints.aggregators}
	willing := hints.buffering && t.err == nil
	if mine.bytes > 0 {
		var ascending bool
		mine.low, mine.high, ascending = t.walk.bounds()
		mine.small = t.walk.runLength() < min(mine.bytes, largeRun)
		willing = willing && ascending && !c.file.disk.stream
	}
	if willing {
		c.exchange = newExchange(c, t, hints.stripe)
	}
	if c.exchange == nil {
		mine.stripe = 0
	}
	c.summaries[team.Rank()] = mine
	all := coll.Blocks{Addr: mem.Of(&c.summaries[0]), Count: mem.SizeOf[summary](), Type: datatype.Byte}
	c.launch(team.PlanAllgather(datatype.Bytes(coll.InPlace, 0), &all))
	c.phase = c.choose
	return true
}

func (c *collectives) choose() bool {
	var p plan
	if c.file.comm.Err() != nil { // some summaries may not have come
		c.queue[0].fail(c.file.comm.Err())
		c.aggregated = false
	} else if p, c.aggregated = makePlan(c.summaries); c.aggregated && c.queue[0].err == nil {
		c.exchange.start(p)
		c.phase = c.aggregate
		return true
	}
	c.queue[0].runAlone()
	return c.vote()
}

func (c *collectives) aggregate() bool { return c.exchange.advance() && c.vote() }

func (c *collectives) vote() bool {
	t := c.queue[0]
	if c.exchange != nil {
		c.exchange.free()
	}
	t.conclude()
	c.exchange, *mem.At[errs.Class](c.verdict) = nil, errs.ClassOf(t.err)
	verdict := datatype.Buffer{Addr: c.verdict, Count: 1, Type: datatype.Int64}
	c.launch(c.file.team.PlanAllreduce(coll.InPlace, verdict, op.Max))
	c.phase = c.retire
	return true
}

func (c *collectives) retire() bool {
	t := c.queue[0]
	if t.err == nil {
		t.fail(elsewhere(*mem.At[errs.Class](c.verdict)))
	}
	c.queue[0], c.queue, c.phase = nil, c.queue[1:], c.announce
	t.complete(c.aggregated)
	return true
}
