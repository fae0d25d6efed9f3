package request

import "gompi/core/progress"

// None is the index of no request.
const None = -1

// A Census says what state the requests of a set are in.
type Census struct {
	FirstDone int // the lowest index of a request that is done or interrupted, or None
	Pending   bool
}

// Count adds the request at index i, which is not nil. A set is counted from its end.
func (c *Census) Count(i int, r *Request) {
	if r.Pending() {
		c.Pending = true
	} else if r.Active() {
		c.FirstDone = i
	}
}

// Blocked reports whether no request is done, though one will be.
func (c Census) Blocked() bool { return c.FirstDone == None && c.Pending }

// A Survey counts a set of requests, which each language keeps in its own way. An error ends the
// wait for the set, and comes with a census that is not blocked.
type Survey func() (Census, error)

func (s Survey) take() (Census, error) {
	return s() //door:calls binding\.handleArray\.survey
}

// Any is for MPI_Waitany, or without wait for MPI_Testany, which may return a census that is blocked.
func (s Survey) Any(engine *progress.Loop, wait bool) (Census, error) {
	engine.Tick(progress.Light)
	c, err := s.take()
	switch {
	case !c.Blocked():
	case wait:
		return s.await(engine)
	case engine.Poll():
		return s.take()
	default:
		engine.Miss()
	}
	return c, err
}

// Some is Any for MPI_Waitsome and MPI_Testsome, after which the caller collects every request that is done.
func (s Survey) Some(engine *progress.Loop, wait bool) (Census, error) {
	engine.Poll() // or a client that always has a request done could starve the others
	c, err := s.take()
	if c.Blocked() && wait {
		return s.await(engine)
	} else if c.Blocked() {
		engine.Miss()
	}
	return c, err
}

// await looks at the set again only after some request has completed.
func (s Survey) await(engine *progress.Loop) (Census, error) {
	w := engine.WaiterOn(nil)
	for {
		for before := engine.Completions; engine.Completions == before; {
			w.Step()
		}
		if c, err := s.take(); !c.Blocked() {
			w.End()
			return c, err
		}
	}
}
