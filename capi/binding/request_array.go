package binding

import (
	"gompi/capi/abi"
	"gompi/core/progress"
	"gompi/core/request"
	"gompi/core/tolerance"
)

// The calls on arrays of requests differ in two ways: which requests they finish (all, any or
// some), and in their manner.

type manner uint8

const (
	waiting manner = iota // MPI_Wait...
	polling               // MPI_Test...: they return at once
	peeking               // MPI_Request_get_status_...: and they leave the requests as they are
)

func requestAt(handles handleArray, i int) *request.Request {
	return requests.findFast(handles.at(i).get())
}

// A census says what state the requests of an array are in.
type census struct {
	firstDone int // or undefined
	pending   bool
}

// blocked reports whether no request is done, though one will be.
func (c census) blocked() bool { return c.firstDone == undefined && c.pending }

func survey(handles handleArray) (census, error) {
	c := census{firstDone: undefined}
	for i := handles.len() - 1; i >= 0; i-- {
		handle := handles.at(i).get()
		switch r := requests.findFast(handle); {
		case r == nil:
			if handle != abi.RequestNull {
				return census{}, requestFamily.reject(handle)
			}
		case r.Pending():
			c.pending = true
		case r.Done():
			c.firstDone = i
		}
	}
	return c, nil
}

func awaitOne(handles handleArray) (census, error) {
	engine := process.Messages.Progress
	w := engine.Waiter()
	for {
		for before := engine.Completions; engine.Completions == before; {
			w.Step()
		}
		if c, err := survey(handles); !c.blocked() {
			return c, err
		}
	}
}

func (m manner) finish(r *request.Request, at handleRef, s status) (owner any, err error) {
	if m == peeking {
		return r.Owner, inspect(r, s)
	}
	return collect(r, at, s)
}

// A tally fills an array of statuses. Their error fields are written only if some request failed.
type tally struct {
	statuses statuses
	filled   int
	err      error
}

func (t *tally) next() status { return t.statuses.at(t.filled) }

func (t *tally) add(owner any, err error) {
	if err != nil && t.err == nil {
		t.err = raiseInStatus(owner, err)
		t.succeed()
	}
	if t.err != nil {
		t.next().setError(codeOf(err))
	}
	t.filled++
}

// finish returns the error of the call, and serves the programs that read the error fields regardless.
func (t *tally) finish(h *tolerance.Habit) error {
	if t.statuses != 0 && t.err == nil && h.Applies() {
		t.succeed()
	}
	return t.err
}

func (t *tally) succeed() {
	for i := range t.filled {
		t.statuses.at(i).setError(abi.Success)
	}
}

func (m manner) all(handles handleArray, s statuses) (bool, error) {
	tick(progress.Light)
	if c, err := survey(handles); err != nil || c.pending && m != waiting && !allSettled(handles) {
		return false, err
	}
	t := tally{statuses: s}
	for i := range handles.len() {
		at := handles.at(i)
		r := requests.findFast(at.get())
		if r != nil && r.Pending() {
			r.Wait()
		}
		switch {
		case !active(r):
			t.next().setEmpty()
			t.filled++
		case m != peeking && t.err == nil && r.Routine():
			collectRoutine(r, at, t.next())
			t.filled++
		default:
			t.add(m.finish(r, at, t.next()))
		}
	}
	if m == waiting {
		return true, t.finish(tolerance.WaitallErrorField)
	}
	return true, t.finish(tolerance.TestallErrorField)
}

func allSettled(handles handleArray) bool {
	for i := range handles.len() {
		if r := requestAt(handles, i); r != nil && !settled(r) {
			return false
		}
	}
	return true
}

func (m manner) any(handles handleArray, s status) (index int, flag bool, err error) {
	tick(progress.Light)
	c, err := survey(handles)
	switch engine := process.Messages.Progress; {
	case !c.blocked():
	case m == waiting:
		c, err = awaitOne(handles)
	case engine.Poll():
		c, err = survey(handles)
	default:
		engine.Miss()
	}
	switch {
	case err != nil || c.blocked():
		return undefined, false, err
	case c.firstDone == undefined:
		s.setEmpty()
		return undefined, true, nil
	}
	i := c.firstDone
	return i, true, raiseIf(m.finish(requestAt(handles, i), handles.at(i), s))
}

func (m manner) some(handles handleArray, indices integers, s statuses) (int, error) {
	// Without this poll, a client that always has a request done could starve the others.
	process.Messages.Progress.Poll()
	c, err := survey(handles)
	if c.blocked() && m == waiting {
		c, err = awaitOne(handles)
	}
	switch {
	case c.blocked():
		process.Messages.Progress.Miss()
		return 0, nil
	case err != nil || c.firstDone == undefined:
		return undefined, err
	}
	t := tally{statuses: s}
	for i := c.firstDone; i < handles.len(); i++ {
		if r := requestAt(handles, i); r != nil && r.Done() {
			indices.at(t.filled).store(i)
			t.add(m.finish(r, handles.at(i), t.next()))
		}
	}
	return t.filled, t.finish(tolerance.TestallErrorField)
}

func mpiWaitall(handles handleArray, s statuses) error {
	_, err := waiting.all(handles, s)
	return err
}

func mpiWaitany(handles handleArray, s status) (int, error) {
	index, _, err := waiting.any(handles, s)
	return index, err
}

func mpiWaitsome(handles handleArray, indices integers, s statuses) (int, error) {
	return waiting.some(handles, indices, s)
}

func mpiTestall(handles handleArray, s statuses) (bool, error)    { return polling.all(handles, s) }
func mpiTestany(handles handleArray, s status) (int, bool, error) { return polling.any(handles, s) }

func mpiTestsome(handles handleArray, indices integers, s statuses) (int, error) {
	return polling.some(handles, indices, s)
}

func mpiRequestGetStatusAll(handles handleArray, s statuses) (bool, error) {
	return peeking.all(handles, s)
}

func mpiRequestGetStatusAny(handles handleArray, s status) (int, bool, error) {
	return peeking.any(handles, s)
}

func mpiRequestGetStatusSome(handles handleArray, indices integers, s statuses) (int, error) {
	return peeking.some(handles, indices, s)
}
