package binding

import (
	"gompi/capi/abi"
	"gompi/core/api"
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

func (a handleArray) survey() (request.Census, error) {
	c := request.Census{FirstDone: request.None}
	for i := a.len() - 1; i >= 0; i-- {
		handle := a.at(i).get()
		if r := requests.findFast(handle); r != nil {
			c.Count(i, r)
		} else if handle != abi.RequestNull {
			return request.Census{}, requestFamily.reject(handle)
		}
	}
	return c, nil
}

func (m manner) finish(r *request.Request, at handleRef, s status) (owner any, err error) {
	if m == peeking {
		return peek(r, s)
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
		t.err = api.RaiseInStatus(owner, err)
		t.succeed()
	}
	if t.err != nil {
		t.next().setError(process.Codes.Of(err))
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
	if c, err := handles.survey(); err != nil || c.Pending && m != waiting && !allSettled(handles) {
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
		case !r.Active():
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
		if r := requestAt(handles, i); r != nil && !r.Test() {
			return false
		}
	}
	return true
}

func (m manner) any(handles handleArray, s status) (index int, flag bool, err error) {
	c, err := request.Survey(handles.survey).Any(process.Messages.Progress, m == waiting)
	switch {
	case err != nil || c.Blocked():
		return undefined, false, err
	case c.FirstDone == request.None:
		s.setEmpty()
		return undefined, true, nil
	}
	i := c.FirstDone
	return i, true, api.Raise(m.finish(requestAt(handles, i), handles.at(i), s))
}

func (m manner) some(handles handleArray, indices integers, s statuses) (int, error) {
	c, err := request.Survey(handles.survey).Some(process.Messages.Progress, m == waiting)
	switch {
	case c.Blocked():
		return 0, nil
	case err != nil || c.FirstDone == request.None:
		return undefined, err
	}
	t := tally{statuses: s}
	for i := c.FirstDone; i < handles.len(); i++ {
		if r := requestAt(handles, i); r.Active() && !r.Pending() {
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
