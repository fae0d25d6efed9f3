package mpi

import (
	"cmp"
	"context"

	"gompi/core/call"
	"gompi/core/errs"
	"gompi/core/progress"
)

// A Request is an operation that has been started. It keeps its buffers alive and in place, and the
// program must leave them alone until a wait or a test has found it complete. That call also returns
// any error of starting it, and ends the request, which is from then on like the zero Request:
// complete, with no status and no error.
type Request struct {
	op     *operation
	serial uint64
}

var (
	fnWait    = describe("Request.Wait", "MPI_Wait")
	fnTest    = describe("Request.Test", "MPI_Test")
	fnCancel  = describe("Request.Cancel", "MPI_Cancel")
	fnWaitAll = describe("WaitAll", "MPI_Waitall")
	fnWaitAny = describe("WaitAny", "MPI_Waitany")
)

// Wait returns when the operation is complete, with the status of its message if it is a receive. If
// ctx ends first, Wait returns the context's error and the operation goes on: wait for it again.
func (r Request) Wait(ctx context.Context) (s Status, err error) {
	err = awaiting(ctx, fnWait, r).call(func(o *operation) (err error) {
		if err = o.await(r); err == nil {
			s, err = r.collect()
		}
		return err
	})
	return s, err
}

// Test is [Request.Wait] that reports false if the operation is not complete.
func (r Request) Test() (s Status, done bool, err error) {
	err = awaiting(context.Background(), fnTest, r).call(func(*operation) (err error) {
		if done = !r.pending() || r.op.request.Test() && !r.pending(); done {
			s, err = r.collect()
		}
		return err
	})
	return s, done, err
}

// Cancel tries to end a send or a receive early; other operations run to their end. The request must
// still be waited for, and gives [ErrCanceled] if nothing was sent or received.
func (r Request) Cancel() error {
	return onRequests(fnCancel, r).call(func(*operation) error {
		if !r.pending() {
			return nil
		}
		return r.op.request.Cancel()
	})
}

// WaitAll waits for all the requests, and returns the first error among them. If ctx ends first, it
// returns the context's error and ends none of them.
func WaitAll(ctx context.Context, requests ...Request) error {
	return awaiting(ctx, fnWaitAll, requests...).call(func(o *operation) (first error) {
		for _, r := range requests {
			if err := o.await(r); err != nil {
				return err
			}
		}
		for _, r := range requests {
			if _, err := r.collect(); first == nil {
				first = err
			}
		}
		return first
	})
}

// WaitAny waits for one of the requests that have not ended, and returns its index and its outcome.
// The index is -1 if all have ended, or if ctx ends first.
func WaitAny(ctx context.Context, requests ...Request) (index int, s Status, err error) {
	index = -1
	err = awaiting(ctx, fnWaitAny, requests...).call(func(o *operation) (err error) {
		for completions := -1; len(o.awaited) > 0; {
			for i, r := range requests {
				if r.live() && !r.pending() {
					index = i
					s, err = r.collect()
					return err
				}
			}
			loop := o.rank.Messages.Progress
			completions = loop.Completions
			if err := o.waitUntil(loop.WaiterOn(nil), func() bool { return loop.Completions != completions }); err != nil {
				return err
			}
		}
		return nil
	})
	return index, s, err
}

func (r Request) live() bool { return r.op != nil && r.op.serial == r.serial }

func (r Request) pending() bool {
	if !r.live() || r.op.request == nil {
		return false
	}
	// In C such a request outlives its error. Here it ends as a blocking receive does, unless it has its message.
	if q := r.op.request; q.Interrupted() {
		r.op.interrupted = cmp.Or(r.op.comm.Guard.Check(AnySource), q.Inspect().Err)
		_ = q.Cancel() // a receive's never fails
	}
	return r.op.request.Pending()
}

// onRequests begins a call on requests. It belongs to their rank, if any of them has begun to run.
func onRequests(fn *call.Function, requests ...Request) *operation {
	o := nobody.begin(fn)
	for _, r := range requests {
		if !r.live() {
			continue
		}
		o.awaited = append(o.awaited, r)
		switch owner := r.op.rank; {
		case owner == nil || owner == o.rank:
		case o.rank != nobody:
			o.fail(errs.New(errs.Request, "the requests belong to different ranks"))
		case owner.ended != nil:
			o.fail(owner.ended)
		default:
			o.rank = owner
		}
	}
	return o
}

// awaiting begins a call that may end requests, and claims them until it returns.
func awaiting(ctx context.Context, fn *call.Function, requests ...Request) *operation {
	canceled := ctx.Done()
	o := onRequests(fn, requests...).until(ctx, canceled)
	for _, r := range o.awaited {
		if r.op.waiter == nil {
			r.op.waiter = o
		} else if r.op.waiter != o {
			o.fail(errs.New(errs.Request, "another goroutine is waiting for the request"))
		}
	}
	return o
}

// await returns nil when the request is not pending.
func (o *operation) await(r Request) error {
	for r.pending() {
		q := r.op.request
		if o.canceled == nil {
			q.Wait()
		} else if err := o.waitUntil(q.Waiter(), func() bool { return !q.Pending() }); err != nil {
			return err
		}
	}
	return nil
}

// waitUntil makes progress until done reports true, or the operation's context ends.
func (o *operation) waitUntil(w progress.Waiter, done func() bool) error {
	defer w.End()
	for ; !done(); w.Step() {
		if err := o.contextErr(); err != nil {
			return err
		}
	}
	return nil
}

func (o *operation) contextErr() error {
	if o.canceled == nil {
		return nil
	}
	return o.extra.ctx.Err()
}

// until lets a context end the operation's wait. The caller has called ctx.Done before it took the
// lock, since that panics for a nil context.
func (o *operation) until(ctx context.Context, canceled <-chan struct{}) *operation {
	if o.canceled = canceled; canceled != nil {
		o.more().ctx = ctx
	}
	return o
}

// wakeOnCancel comes before each sleep. A wait that ends while it polls so allocates nothing.
func (o *operation) wakeOnCancel() {
	if x, r := o.extra, o.rank; x != nil && x.ctx != nil && x.stop == nil {
		x.stop = context.AfterFunc(x.ctx, func() {
			locked(func() {
				if r.ended == nil {
					r.Messages.Progress.Signal()
				}
			})
		})
	}
}

// collect ends a request that is not pending.
func (r Request) collect() (s Status, err error) {
	if !r.live() {
		return s, nil
	}
	o := r.op
	if err = o.err; o.request != nil {
		got := o.request.Status
		switch o.request.Retire(); {
		case got.Cancelled:
			err = cmp.Or(o.interrupted, ErrCanceled)
		case o.fn.Kind == call.PointToPoint && o.recv.Type != nil:
			s, err = o.received(got)
		default:
			err = got.Err
		}
		o.rank.Messages.Progress.Tick(progress.Light)
	}
	err = o.failure(err)
	o.release()
	return s, err
}
