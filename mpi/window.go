package mpi

import (
	"gompi/core/api"
	"gompi/core/call"
	"gompi/core/errs"
	"gompi/core/op"
	"gompi/core/request"
	"gompi/core/rma"
	"gompi/internal/mem"
)

// A Window is an array of which each rank has a part, and which all can read and write without the
// owner's help. Accesses go between two calls of Fence, or under a lock of their target.
//
// An access is done with its own buffer when it returns. What it writes is sure to be at the target only
// after Flush, Unlock or Fence. The accesses that take a [Builtin], and CompareAndSwap, are atomic for
// each element.
type Window[T any] struct {
	owner *rank
	state *rma.Window // nil once freed
	local []T
}

var (
	fnNewWindow      = describe("NewWindow", "MPI_Win_allocate")
	fnWindowFree     = describe("Window.Free", "MPI_Win_free")
	fnFence          = describe("Window.Fence", "MPI_Win_fence")
	fnLock           = describe("Window.Lock", "MPI_Win_lock")
	fnRLock          = describe("Window.RLock", "MPI_Win_lock")
	fnUnlock         = describe("Window.Unlock", "MPI_Win_unlock")
	fnLockAll        = describe("Window.LockAll", "MPI_Win_lock_all")
	fnUnlockAll      = describe("Window.UnlockAll", "MPI_Win_unlock_all")
	fnFlush          = describe("Window.Flush", "MPI_Win_flush")
	fnWindowSync     = describe("Window.Sync", "MPI_Win_sync")
	fnPut            = describe("Window.Put", "MPI_Put")
	fnGet            = describe("Window.Get", "MPI_Get")
	fnAccumulate     = describe("Window.Accumulate", "MPI_Accumulate")
	fnFetchAndOp     = describe("Window.FetchAndOp", "MPI_Fetch_and_op")
	fnCompareAndSwap = describe("Window.CompareAndSwap", "MPI_Compare_and_swap")
)

// NewWindow returns a window in which this rank has n elements, all zero. It is collective, and each
// rank may give another n.
func NewWindow[T any](c *Comm, n int) (w *Window[T], err error) {
	o := c.begin(fnNewWindow)
	size := sizeOf[T](o, n)
	err = o.call(func(o *operation) error {
		state, err := o.rank.Windows.Allocate(o.comm, size, mem.SizeOf[T](), nil)
		if err != nil {
			return err
		}
		w, o.more().made = &Window[T]{owner: o.rank, state: state}, state
		if base, _, _ := state.Memory(); n > 0 {
			w.local = mem.Slice[T](base, n)
			clear(w.local)
		}
		return o.comm.Team.Barrier() // so that no access overtakes the clearing
	})
	return w, err
}

// Local returns this rank's part. It is not in Go's heap, and must not be used after Free or after the
// job has ended.
func (w *Window[T]) Local() []T { return w.local }

// Free gives the window up. It is collective.
func (w *Window[T]) Free() error {
	o := w.begin(fnWindowFree)
	o.more().freed = w.state
	return o.call(func(o *operation) error {
		if err := w.state.CheckIdle(); err != nil {
			return err
		}
		w.state, w.local = nil, nil
		return o.extra.window.Free()
	})
}

// Fence completes every rank's accesses since the last fence, and allows new ones. It is collective.
func (w *Window[T]) Fence() error {
	return w.begin(fnFence).call(func(o *operation) error { return o.extra.window.Fence(0) })
}

// Lock allows accesses to a rank's part, and keeps all other ranks from it until Unlock. A lock belongs
// to the rank and not to a goroutine.
func (w *Window[T]) Lock(rank int) error {
	return w.begin(fnLock).at(rank).call(func(o *operation) error { return o.extra.window.Lock(rma.Exclusive, rank, 0) })
}

// RLock is Lock that keeps out only the ranks that call Lock.
func (w *Window[T]) RLock(rank int) error {
	return w.begin(fnRLock).at(rank).call(func(o *operation) error { return o.extra.window.Lock(rma.Shared, rank, 0) })
}

// Unlock completes the accesses to a rank, and undoes Lock or RLock.
func (w *Window[T]) Unlock(rank int) error {
	return w.begin(fnUnlock).at(rank).call(func(o *operation) error { return o.extra.window.Unlock(rank) })
}

// LockAll is RLock of every rank. It is not collective.
func (w *Window[T]) LockAll() error {
	return w.begin(fnLockAll).call(func(o *operation) error { return o.extra.window.LockAll(0) })
}

// UnlockAll completes all accesses, and undoes LockAll.
func (w *Window[T]) UnlockAll() error {
	return w.begin(fnUnlockAll).call(func(o *operation) error { return o.extra.window.UnlockAll() })
}

// Flush completes the accesses to a rank that is locked.
func (w *Window[T]) Flush(rank int) error {
	return w.begin(fnFlush).at(rank).call(func(o *operation) error { return o.extra.window.Flush(rank) })
}

// Sync orders this rank's reads and writes of Local with the accesses of others, while it holds a lock.
func (w *Window[T]) Sync() error {
	return w.begin(fnWindowSync).call(func(o *operation) error { return o.extra.window.Sync() })
}

// Put copies src to a rank's part, from the element at offset on.
func (w *Window[T]) Put(src []T, rank, offset int) error {
	return w.begin(fnPut).sending(sliceOf(src)).accessing(sendSide, rank, offset).call(func(o *operation) error {
		return o.extra.window.Put(o.send.Buffer, o.extra.target)
	})
}

// Get fills dst from a rank's part, from the element at offset on.
func (w *Window[T]) Get(dst []T, rank, offset int) error {
	return w.begin(fnGet).receiving(sliceOf(dst)).accessing(recvSide, rank, offset).call(func(o *operation) error {
		return finish(o.extra.window.Rget(o.recv.Buffer, o.extra.target))
	})
}

// Accumulate is Put that combines src with the elements that are there.
func (w *Window[T]) Accumulate(src []T, rank, offset int, op Builtin) error {
	return w.begin(fnAccumulate).sending(sliceOf(src)).byBuiltin(op).accessing(sendSide, rank, offset).call(func(o *operation) error {
		return o.extra.window.Accumulate(o.send.Buffer, o.extra.target, o.op)
	})
}

// FetchAndOp combines v with one element, and returns what that was before.
func (w *Window[T]) FetchAndOp(v T, rank, offset int, op Builtin) (old T, err error) {
	o, values := w.atomic(fnFetchAndOp, v, v, rank, offset)
	err = o.byBuiltin(op).call(func(o *operation) error {
		err := finish(o.extra.window.RgetAccumulate(o.send.Buffer, o.recv.Buffer, o.extra.target, o.op))
		old = values[fetched]
		return err
	})
	return old, err
}

// CompareAndSwap replaces one element by v if it equals expected, and returns what it was before. The
// elements must be integers or booleans, and the rank must be locked.
func (w *Window[T]) CompareAndSwap(expected, v T, rank, offset int) (old T, err error) {
	o, values := w.atomic(fnCompareAndSwap, v, expected, rank, offset)
	o.op = op.Replace
	err = o.call(func(o *operation) error {
		state := o.extra.window
		err := state.FlushLocal(rank) // which fails now if it would once the answer is on its way
		if err == nil {
			err = state.CompareAndSwap(o.send.Addr, mem.Of(&values[compared]), o.recv.Addr, o.extra.target)
		}
		if err == nil {
			err = state.FlushLocal(rank)
		}
		old = values[fetched]
		return err
	})
	return old, err
}

// The places of the values that atomic stages.
const (
	operand = iota
	compared
	fetched
)

// atomic begins an access to one element.
func (w *Window[T]) atomic(fn *call.Function, v, expected T, rank, offset int) (o *operation, values []T) {
	o = w.begin(fn).sending(sliceOf(values))
	if values = stage[T](o, fetched+1); values != nil {
		clear(values)
		values[operand], values[compared] = v, expected
		o.sending(sliceOf(values[:compared])).receiving(sliceOf(values[fetched:]))
	}
	return o.accessing(sendSide, rank, offset), values
}

func (w *Window[T]) begin(fn *call.Function) *operation {
	o := w.owner.begin(fn)
	if o.more().window = w.state; w.state == nil {
		o.fail(errs.New(errs.Win, "the window has been freed"))
	}
	return o
}

func (o *operation) at(rank int) *operation {
	if o.extra.target.Rank = rank; o.err == nil && rank != ProcNull {
		o.err = api.CheckRank(rank, o.extra.window.Size())
	}
	return o
}

// accessing names as many elements at a target as one of the buffers has.
func (o *operation) accessing(s side, rank, offset int) *operation {
	b := o.buffer(s)
	o.extra.target = rma.Target{Disp: offset, Count: b.Count, Type: b.Type}
	return o.at(rank)
}

func finish(r *request.Request, err error) error {
	if err != nil {
		return err
	}
	return r.Finish()
}
