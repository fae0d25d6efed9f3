package request

import (
	"gompi/core/errs"
	"gompi/core/progress"
	"gompi/core/tolerance"
)

// An Operation is the work behind a request. Its methods run behind either door.
type Operation interface {
	// Start begins a persistent operation again. The request is already active.
	Start() error
	// Cancel tries to end an active operation early. The request must complete either way.
	Cancel() error
	// Release is called once, when the request is not active and nobody refers to it any more.
	Release()
}

type state uint8

const (
	inactive state = iota
	active
	interrupted // see interrupt.go
	complete
)

// A Request is the state of one nonblocking operation.
type Request struct {
	Status Status
	// Owner is the communicator, window or file whose handler hears of the operation's errors.
	Owner any
	// Then, if not nil, is scheduled when the request completes.
	Then *progress.Job

	op         Operation
	engine     *progress.Loop
	event      progress.Event
	state      state
	persistent bool
	freed      bool
	users      bool // a generalized request
}

// Init makes r the request of an operation that has begun.
func (r *Request) Init(engine *progress.Loop, op Operation) {
	r.Status, r.Owner, r.Then = Empty(), nil, nil
	r.op, r.engine = op, engine
	r.state, r.persistent, r.freed = active, false, false
}

// InitPersistent makes r the request of an operation that waits for Start.
func (r *Request) InitPersistent(engine *progress.Loop, op Operation) {
	r.Init(engine, op)
	r.state, r.persistent = inactive, true
}

// Operation returns the work behind the request.
func (r *Request) Operation() Operation { return r.op }

// Persistent reports whether the request outlives its completion.
func (r *Request) Persistent() bool { return r.persistent }

// Inactive reports whether the request is persistent and waits for Start.
func (r *Request) Inactive() bool { return r.state == inactive }

// Active reports whether the request, which may be nil, has an operation that has not been collected.
func (r *Request) Active() bool { return r != nil && r.state != inactive }

// Pending reports whether the operation has begun and is not complete.
func (r *Request) Pending() bool { return r.state == active }

// Done reports whether the operation is complete, and its status not yet collected.
func (r *Request) Done() bool { return r.state == complete }

// Routine reports whether a request that is done has succeeded, is not persistent and has no
// callbacks, so that there is nothing to do but read its status and retire it.
func (r *Request) Routine() bool {
	return r.Status.Err == nil && !r.persistent && !r.users && r.state == complete
}

// Complete is called by the operation once Status is final. It may release the operation.
func (r *Request) Complete() {
	r.state = complete
	r.engine.Completions++
	r.engine.Notify(&r.event)
	if r.Then != nil || r.freed {
		r.completeSlow()
	}
}

func (r *Request) completeSlow() {
	if r.Then != nil {
		r.engine.Schedule(r.Then)
	}
	if r.freed {
		r.release()
	}
}

// Wait returns when the request is no longer pending.
func (r *Request) Wait() {
	if r.state == active {
		r.waitSlow()
	}
}

func (r *Request) waitSlow() {
	w := r.Waiter() // not in the loop's head, which would copy it at every turn
	for r.state == active {
		w.Step()
	}
	w.End()
}

// Waiter starts a wait that lasts for as long as the request is pending. The caller must call its End.
func (r *Request) Waiter() progress.Waiter { return r.engine.WaiterOn(&r.event) }

// Test gives a pending request one more chance, and reports whether it is no longer pending.
func (r *Request) Test() bool {
	if r.Pending() {
		if r.engine.Poll(); r.Pending() {
			r.engine.Miss()
			return false
		}
	}
	return true
}

// Inspect returns the status of a request that is done.
func (r *Request) Inspect() *Status {
	if g, ok := r.op.(*Generalized); ok {
		g.Query()
	} else if r.state == interrupted {
		return &interruption
	}
	return &r.Status
}

// End retires a request that was inspected. It returns the error, and the object to raise it on.
// An interrupted one goes on.
func (r *Request) End() (owner any, err error) {
	if r.state == interrupted {
		r.engine.Poll() // the program may be waiting for it in a loop
		return r.Owner, interruption.Err
	}
	owner, err = r.Owner, r.Status.Err
	g, generalized := r.op.(*Generalized)
	if r.Retire(); generalized && err == nil {
		err = g.FreeErr()
	}
	return owner, err
}

// Retire ends a request that is done, after its status was read. A persistent one becomes
// inactive; any other is released.
func (r *Request) Retire() {
	if r.state = inactive; !r.persistent {
		r.release()
	}
}

// Finish waits for the request, retires it, and returns its error.
func (r *Request) Finish() error {
	r.Wait()
	err := r.Status.Err
	r.Retire()
	return err
}

// Free gives the request up. An operation that has begun runs to its end.
func (r *Request) Free() {
	r.Resume()
	if r.freed = true; r.state != active {
		r.release()
	}
}

// CanStart returns an error unless the request is persistent and inactive.
func (r *Request) CanStart() error {
	if !r.persistent {
		return errs.New(errs.Request, "the request is not persistent")
	}
	if r.state == active || r.state == interrupted || r.state == complete && (r.Status.Err != nil || !tolerance.RestartUnwaited.Tolerated()) {
		return errs.New(errs.Request, "the request is active; complete it before starting it again")
	}
	return nil
}

// Start begins a persistent request.
func (r *Request) Start() error {
	if r.state != inactive || !r.persistent {
		if err := r.CanStart(); err != nil {
			return err
		}
	}
	r.state, r.Status = active, Empty()
	err := r.op.Start() //door:calls request.Operation.Start
	if err != nil {
		r.state = inactive
	}
	return err
}

// Cancel tries to end the operation early.
func (r *Request) Cancel() error {
	r.Resume()
	if r.state != active && !r.users { // the user's function is told even of a request that is complete
		return nil
	}
	return r.op.Cancel() //door:calls request.Operation.Cancel
}

func (r *Request) release() {
	r.Owner = nil
	r.op.Release() //door:calls request.Operation.Release
}

// Plain is the Operation of a request that cannot be restarted or cancelled, and that the garbage
// collector frees.
type Plain struct{}

// Start does nothing.
func (*Plain) Start() error { return nil }

// Cancel does nothing: the operation runs to its end.
func (*Plain) Cancel() error { return nil }

// Release does nothing.
func (*Plain) Release() {}

type evergreen struct {
	Plain
	request Request
}

// Evergreen returns a request that is always done, however often it is retired or freed. It stands
// for any number of operations that completed as they began.
func Evergreen(engine *progress.Loop) *Request {
	e := new(evergreen)
	e.request.Init(engine, e)
	e.request.Status = FromProcNull()
	e.Release()
	return &e.request
}

func (e *evergreen) Release() { e.request.state = complete }
