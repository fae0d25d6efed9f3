package mpi

import (
	"context"

	"gompi/core/api"
	"gompi/core/call"
	"gompi/core/comm"
	"gompi/core/errs"
	"gompi/core/file"
	"gompi/core/op"
	"gompi/core/p2p"
	"gompi/core/request"
	"gompi/core/rma"
	"gompi/internal/door"
	"gompi/internal/mem"
)

// An operation is one call of this package, and after a nonblocking call the work behind its Request.
// Every exported function is one chain, which takes the lock at its start and releases it at its end:
//
//	c.begin(function).sending(buffer).to(dest, tag).call(body)
//
// Each link converts and checks one argument. The first error is kept, and the body then does not run.
//
// The engine knows buffers only as addresses. Storing their pointers here makes the compiler place them
// on the heap, where nothing moves, and keeps them from the collector until the operation is over.
type operation struct {
	arguments
	id     int    // its place in pool.all, from 1
	serial uint64 // counts its uses, so that an old Request names nothing
	next   *operation

	counts  [2][]int    // room for the counts and displacements of the two buffers
	awaited []Request   // what a wait or a test was given
	user    *op.Op      // calls reduce
	extra   *infrequent // nil unless the call needs it
}

// arguments is the part of an operation that is cleared after each use.
type arguments struct {
	fn   *call.Function // nil on a thread of the engine's own
	rank *rank
	comm *comm.Comm
	err  error

	send, recv   buffer
	dest, source call.Envelope
	root         int
	op           *op.Op
	reduce       reducer
	staged       mem.Addr // see stage
	stagedSize   int

	request *request.Request // what a nonblocking body has started
	matched call.Envelope    // the message that a blocking receive or a probe has found
	waiter  *operation       // the wait or test that has claimed this operation
	started bool             // the call has returned a Request
	// unbuffered is set by --check, which makes standard sends synchronous.
	unbuffered bool
	// interrupted is the failure of a rank for which a receive from any source was canceled.
	interrupted error

	goroutine int             // 0 until ThreadID is called
	canceled  <-chan struct{} // of the context that can end the wait, or nil
}

// infrequent holds the arguments that few calls have, so that the others need not clear them.
type infrequent struct {
	window      *rma.Window
	target      rma.Target
	file        *file.File
	message     *p2p.Message
	made, freed any
	ctx         context.Context // if it can end a wait
	stop        func() bool     // undoes wakeOnCancel
}

// pool has every operation that was ever needed, so the collector sees one whose Request was dropped.
var pool struct {
	all   []*operation
	free  *operation
	extra []*infrequent
}

// describe returns the function that is called name here, and cName in the standard.
func describe(name, cName string) *call.Function {
	f := call.Describe(cName)
	f.Name = "mpi." + name
	return f
}

// begin takes the lock, and returns an operation of the rank, which is nil for a nil object.
func (r *rank) begin(fn *call.Function) *operation {
	engine.lock()
	o := pool.free
	if o == nil {
		o = newOperation()
	}
	pool.free, engine.current = o.next, o
	o.fn, o.rank = fn, r
	o.dest.Rank, o.source.Rank, o.matched.Rank, o.root = ProcNull, ProcNull, ProcNull, ProcNull
	if engine.suspended != 0 {
		door.Share()
	}
	if r == nil || r.ended != nil {
		o.refuse()
	}
	return o
}

func newOperation() *operation {
	o := &operation{id: len(pool.all) + 1}
	pool.all = append(pool.all, o)
	return o
}

// refuse fails a call that has no rank to run on.
func (o *operation) refuse() {
	if o.rank == nil {
		o.err = errs.New(errs.Comm, "the communicator is nil; this rank is not a member of it")
	} else {
		o.err, o.rank = o.rank.ended, nil
	}
}

func (o *operation) fail(err error) *operation {
	if err != nil && o.err == nil {
		o.err = err
	}
	return o
}

// more returns the infrequent arguments.
func (o *operation) more() *infrequent {
	if o.extra != nil {
		return o.extra
	}
	if last := len(pool.extra) - 1; last >= 0 {
		o.extra, pool.extra = pool.extra[last], pool.extra[:last]
	} else {
		o.extra = new(infrequent)
	}
	o.extra.target.Rank = ProcNull
	return o.extra
}

// form returns the form of a collective, for package api.
func (o *operation) form() api.Form {
	if o.fn.Form == call.Nonblocking {
		return api.Nonblocking
	}
	return api.Blocking
}

// call ends the chain of a blocking function.
func (o *operation) call(body func(*operation) error) error {
	o.run(body)
	err := o.failure(o.err)
	o.release()
	engine.unlock()
	return err
}

// start ends the chain of a nonblocking function, whose body sets o.request.
func (o *operation) start(body func(*operation) error) Request {
	o.run(body)
	o.started = true
	r := Request{o, o.serial}
	engine.unlock()
	return r
}

// underWay reports whether some goroutine is in the operation's call.
func (o *operation) underWay() bool { return o.rank != nil && !o.started }

// run leaves the outcome in o.err.
func (o *operation) run(body func(*operation) error) {
	returned := false
	defer func() {
		if !returned {
			o.rescue(recover())
		}
	}()
	switch r := o.rank; {
	case r == nil:
	case r.observed && o.fn != nil:
		o.runObserved(body)
	case o.err == nil:
		o.err = body(o)
	}
	returned = true
}

// rescue handles a panic in the engine. Unless the job is ending, that is a bug. It goes on with the lock
// released, or a deferred call of the program's would hang before the runtime has printed anything.
func (o *operation) rescue(p any) {
	if p == (unwinding{}) {
		o.err, o.request = o.rank.ended, nil
		return
	}
	if o.rank != nobody {
		o.rank.ended = ErrEnded
	}
	o.release()
	if engine.unlock(); p != nil { // and otherwise the goroutine is exiting
		panic(p)
	}
}

func (o *operation) runObserved(body func(*operation) error) {
	observers := o.rank.observers
	observed := observers.Begin(o.fn)
	o.describe(&observed.Record)
	observers.Enter(observed)
	if o.unbuffered = observed.Unbuffered; o.err == nil {
		o.err = body(o)
	}
	o.describeOutcome(&observed.Record)
	observers.Leave(observed)
}

// release returns the operation to the pool, and lets go of its buffers.
func (o *operation) release() {
	if x := o.extra; x != nil {
		if x.stop != nil {
			x.stop()
		}
		*x = infrequent{}
		o.extra, pool.extra = nil, append(pool.extra, x)
	}
	if o.staged != 0 {
		scratch.Free(o.staged, o.stagedSize)
	}
	for _, r := range o.awaited {
		if r.op.waiter == o {
			r.op.waiter = nil
		}
	}
	o.arguments, o.awaited = arguments{}, o.awaited[:0]
	o.serial++
	o.next, pool.free = pool.free, o
}

// locked runs f, which must not wait, while nothing else uses the engine.
func locked(f func()) {
	engine.lock()
	defer engine.unlock()
	f()
}
