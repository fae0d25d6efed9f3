package request

import (
	"gompi/core/progress"
	"gompi/internal/door"
)

// Hooks are what a relay adds to an operation. They are ordinary Go, and any may be nil.
type Hooks struct {
	Starting  func() // a persistent operation is about to begin
	Completed func() // the operation is complete, and the program does not know yet
	Released  func()
}

type relay struct {
	Request
	inner *Request
	hooks Hooks
	job   progress.Job
}

// Relay returns a request that stands for a new one, and calls the hooks as that goes on.
func Relay(inner *Request, hooks Hooks) *Request {
	r := &relay{inner: inner, hooks: hooks}
	r.job.Task = r
	if inner.persistent {
		r.InitPersistent(inner.engine, r)
	} else {
		r.Init(inner.engine, r)
	}
	if r.Owner = inner.Owner; r.Pending() {
		r.follow()
	}
	return &r.Request
}

func (r *relay) follow() {
	if r.inner.Done() {
		r.Advance()
	} else {
		r.inner.Then = &r.job
	}
}

// Advance runs once the inner request is done.
func (r *relay) Advance() bool {
	runHook(r.hooks.Completed)
	r.Status, r.inner.Then = r.inner.Status, nil
	r.inner.Retire()
	r.Complete()
	return true
}

func (r *relay) Start() (err error) {
	runHook(r.hooks.Starting)
	door.Ordinary(func() {
		if err = r.inner.Start(); err == nil {
			r.follow()
		}
	})
	return err
}

func (r *relay) Cancel() (err error) {
	door.Ordinary(func() { err = r.inner.Cancel() })
	return err
}

func (r *relay) Release() {
	if r.persistent {
		door.Ordinary(r.inner.Free)
	}
	runHook(r.hooks.Released)
}

func runHook(hook func()) {
	if hook != nil {
		door.Ordinary(hook)
	}
}
