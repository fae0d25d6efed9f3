package mpi

import (
	"runtime"
	"slices"
	"strings"

	"gompi/core/call"
	"gompi/core/coll"
	"gompi/core/observe"
	"gompi/diag"
)

// witness tells the deadlock report, --check and --profile about a rank's calls. It is an observe.Host.
type witness struct{ *rank }

func (r *rank) startObservers() {
	r.observers = observe.Start(r.Rank, witness{r})
	r.observers.Watch.Inspect = (&inspector{rank: r}).inspect
	if r.job != nil {
		r.observers.Hear = r.job.hear
	}
	if r.observers.Active() {
		r.observed, r.held = true, map[any]bool{}
	}
	r.BeforeFinalize = r.observers.Finalize
}

func (witness) Current(c *call.Record) bool {
	o := engine.current
	if o.fn != nil {
		c.Reset(o.fn)
		o.describe(c)
	}
	return o.fn != nil
}

func (witness) Function() string {
	if fn := engine.current.fn; fn != nil {
		return fn.Name
	}
	return ""
}

func (w witness) Holds(object any) bool { return w.held[object] }

// A stack is the return addresses of a goroutine. It has room for the engine's frames and some of the program's.
type stack [48]uintptr

var sites = map[stack]diag.Site{}

func (witness) Site() diag.Site {
	var pcs stack
	n := runtime.Callers(2, pcs[:])
	site, known := sites[pcs]
	if !known {
		site = diag.SiteOf(programFrames(slices.Clone(pcs[:n])))
		sites[pcs] = site
	}
	return site
}

// inEngine names the function below which a goroutine is in a call of this package.
const inEngine = "gompi/mpi.(*operation).run"

// programFrames returns the program's frames from which the innermost call was made.
func programFrames(pcs []uintptr) (frames []diag.Frame) {
	ours := func(function string) bool {
		return slices.ContainsFunc([]string{"gompi/mpi.", "runtime.", "sync."}, func(prefix string) bool { return strings.HasPrefix(function, prefix) })
	}
	outside := false
	for list, more := runtime.CallersFrames(pcs), true; more; {
		var f runtime.Frame
		switch f, more = list.Next(); {
		case !outside:
			outside = f.Function == inEngine
		case !ours(f.Function):
			frames = append(frames, diag.Frame{Function: f.Function, File: f.File, Line: f.Line})
		case len(frames) > 0:
			return frames
		}
	}
	return frames
}

// describe fills a record with the arguments of the call.
func (o *operation) describe(c *call.Record) {
	if c.Refused = o.err != nil; c.Refused {
		return
	}
	c.Comm, c.To, c.From, c.Op = o.comm, o.dest, o.source, o.op
	c.Rooted, c.Root = o.root >= 0, max(o.root, 0)
	if x := o.extra; x != nil {
		c.Window, c.Target, c.File, c.Message, c.Freed = x.window, x.target, x.file, x.message, x.freed
	}
	for _, r := range o.awaited {
		if r.op.request != nil {
			c.Requests = append(c.Requests, call.Request{Request: r.op.request, ID: r.op.id})
		}
	}
	if o.fn.Reduces() {
		c.Operand = o.recv.Buffer
		if c.Operand.Addr = 0; o.send.varying {
			c.Operand.Count = 0
			for _, count := range o.counts[sendSide][:o.comm.Size()] {
				c.Operand.Count += count
			}
		}
	}
	sends, receives := c.Shape()
	o.describeBuffer(&c.Send, sendSide, sends)
	if o.fn.Kind == call.Bcast {
		o.describeBuffer(&c.Recv, sendSide, receives)
	} else if o.fn != fnMatch && o.fn != fnProbe && o.fn != fnIprobe {
		o.describeBuffer(&c.Recv, recvSide, receives)
	}
}

func (o *operation) describeBuffer(into *call.Buffers, s side, blocks int) {
	switch b := o.buffer(s); {
	case b.Type == nil || blocks == 0:
	case b.Addr == coll.InPlace:
		into.InPlace = true
	default:
		if into.Set(b.Buffer); b.varying {
			into.Counts, into.Displs = coll.Wide(o.counts[s][:blocks]), coll.Wide(o.counts[s][blocks:])
		}
		into.N = blocks
	}
}

// describeOutcome completes the record of a call that has run.
func (o *operation) describeOutcome(c *call.Record) {
	c.Err, c.Matched = o.err, o.matched
	if o.fn.Form == call.Nonblocking && o.request != nil {
		c.Started = call.Request{Request: o.request, ID: o.id}
	}
	for i := range c.Requests {
		// An operation that has ended stays in the pool until this call releases the lock.
		c.Requests[i].Gone = pool.all[c.Requests[i].ID-1].request == nil
	}
	if x := o.extra; x != nil && o.err == nil {
		c.Made, c.Message = x.made, x.message
		if delete(o.rank.held, x.freed); x.made != nil {
			o.rank.held[x.made] = true
		}
	}
}
