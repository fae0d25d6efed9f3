package binding

import (
	"gompi/capi/abi"
	"gompi/core/api"
	"gompi/core/progress"
	"gompi/core/request"
)

// tick keeps a loop of calls that find nothing to wait for from starving the other requests.
func tick(w progress.Weight) { process.Messages.Progress.Tick(w) }

func (s status) setEmpty() {
	empty := request.Empty()
	s.set(&empty)
	s.setError(abi.Success)
}

// collect stores the status of a request that is done, and ends it and its handle.
func collect(r *request.Request, at handleRef, s status) (owner any, err error) {
	s.set(r.Inspect())
	if !r.Persistent() && !r.Interrupted() {
		requests.clear(at)
	}
	return r.End()
}

// peek is collect for a call that leaves the request as it is.
func peek(r *request.Request, s status) (owner any, err error) {
	status := r.Inspect()
	s.set(status)
	return r.Owner, status.Err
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
	if !r.Active() {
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
	err := api.Raise(collect(r, at, s))
	tick(progress.Light)
	return err
}

func mpiTest(at handleRef, s status) (bool, error) {
	if r := requests.findFast(at.get()); r != nil && !r.Test() {
		return false, nil
	} else if r != nil && r.Interrupted() {
		return false, mpiWait(at, s)
	}
	return true, mpiWait(at, s)
}

func mpiRequestGetStatus(r *request.Request, s status) (bool, error) {
	tick(progress.Heavy)
	switch {
	case !r.Active():
		s.setEmpty()
		return true, nil
	case !r.Test():
		return false, nil
	}
	return !r.Interrupted(), api.Raise(peek(r, s))
}

func mpiRequestFree(at handleRef) error {
	r, err := requests.arg(at.get())
	if err != nil {
		return err
	}
	if g, ok := r.Operation().(*request.Generalized); ok {
		return freeGeneralized(g, at)
	}
	if r.Pending() || r.Interrupted() {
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
	return api.Raise(r.Owner, r.Cancel())
}

func mpiStart(at handleRef) error {
	r, err := requests.arg(at.get())
	if err != nil {
		return err
	}
	return api.Raise(r.Owner, r.Start())
}

func mpiStartall(handles handleArray) error {
	for i := range handles.len() {
		r, err := requests.arg(handles.at(i).get())
		if err != nil {
			return err
		}
		if err := r.CanStart(); err != nil {
			return api.Raise(r.Owner, err)
		}
	}
	for i := range handles.len() {
		if err := mpiStart(handles.at(i)); err != nil {
			return err
		}
	}
	return nil
}
