package binding

import (
	"gompi/capi/abi"
	"gompi/core/progress"
	"gompi/core/request"
)

// raiseIf is raise at no cost when there is no error.
func raiseIf(on any, err error) error {
	if err == nil {
		return nil
	}
	return raise(on, err)
}

// active reports whether a request has an operation that has not been collected.
func active(r *request.Request) bool { return r != nil && !r.Inactive() }

// settled gives a pending request one more chance, for the calls that do not wait.
func settled(r *request.Request) bool {
	if r.Pending() {
		if process.Messages.Progress.Poll(); r.Pending() {
			process.Messages.Progress.Miss()
			return false
		}
	}
	return true
}

// tick keeps a loop of calls that find nothing to wait for from starving the other requests.
func tick(w progress.Weight) { process.Messages.Progress.Tick(w) }

func (s status) setEmpty() {
	empty := request.Empty()
	s.set(&empty)
	s.setError(codeOf(nil))
}

// inspect stores the status of a request that is done, and returns its error.
func inspect(r *request.Request, s status) error {
	if g, ok := r.Operation().(*request.Generalized); ok {
		g.Query()
	}
	s.set(&r.Status)
	return r.Status.Err
}

// retire ends a request that was inspected. It returns the error, and the object to raise it on.
func retire(r *request.Request) (owner any, err error) {
	owner, err = r.Owner, r.Status.Err
	g, generalized := r.Operation().(*request.Generalized)
	r.Retire()
	if generalized {
		err = firstError(err, g.FreeErr())
	}
	return owner, err
}

// collect is inspect and retire for the request whose handle is at a place.
func collect(r *request.Request, at handleRef, s status) (owner any, err error) {
	_ = inspect(r, s) // retire returns the same error
	if !r.Persistent() {
		requests.clear(at)
	}
	return retire(r)
}

// collectRoutine is collect for the common case.
func collectRoutine(r *request.Request, at handleRef, s status) {
	if s != 0 {
		s.set(&r.Status)
	}
	requests.remove(at.get())
	at.set(abi.RequestNull)
	r.Retire()
}

func mpiWait(at handleRef, s status) error {
	r := requests.findFast(at.get())
	if !active(r) {
		tick(progress.Heavy)
		s.setEmpty()
		_, err := requests.orNil(at.get())
		return err
	}
	if r.Wait(); r.Routine() {
		collectRoutine(r, at, s)
		tick(progress.Light)
		return nil
	}
	err := raiseIf(collect(r, at, s))
	tick(progress.Light)
	return err
}

func mpiTest(at handleRef, s status) (bool, error) {
	if r := requests.findFast(at.get()); r != nil && !settled(r) {
		return false, nil
	}
	return true, mpiWait(at, s)
}

func mpiRequestGetStatus(r *request.Request, s status) (bool, error) {
	tick(progress.Heavy)
	switch {
	case !active(r):
		s.setEmpty()
		return true, nil
	case !settled(r):
		return false, nil
	}
	return true, raiseIf(r.Owner, inspect(r, s))
}

func mpiRequestFree(at handleRef) error {
	r, err := requests.arg(at.get())
	if err != nil {
		return err
	}
	if g, ok := r.Operation().(*request.Generalized); ok {
		return freeGeneralized(g, at)
	}
	if r.Pending() {
		abandon(r)
	}
	requests.clear(at)
	r.Free()
	return nil
}

func mpiCancel(at handleRef) error {
	r, err := requests.arg(at.get())
	if err != nil {
		return err
	}
	if g, ok := r.Operation().(*request.Generalized); ok {
		return g.Cancel()
	}
	return raiseIf(r.Owner, r.Cancel())
}

func mpiStart(at handleRef) error {
	r, err := requests.arg(at.get())
	if err != nil {
		return err
	}
	return raiseIf(r.Owner, r.Start())
}

func mpiStartall(handles handleArray) error {
	for i := range handles.len() {
		r, err := requests.arg(handles.at(i).get())
		if err != nil {
			return err
		}
		if err := r.CanStart(); err != nil {
			return raise(r.Owner, err)
		}
	}
	for i := range handles.len() {
		if err := mpiStart(handles.at(i)); err != nil {
			return err
		}
	}
	return nil
}
