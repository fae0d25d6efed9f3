package binding

import (
	"gompi/capi/abi"
	"gompi/core/api"
	"gompi/core/errs"
	"gompi/core/request"
	"gompi/internal/door"
	"gompi/internal/mem"
)

// abandoned holds the handles of generalized requests that were freed before they were complete.
// The program still needs those for MPI_Grequest_complete.
var abandoned = map[*request.Generalized]word{}

func mpiGrequestStart(query, free, cancel callback, state mem.Addr) (*request.Request, error) {
	if query == 0 || free == 0 || cancel == 0 {
		return nil, api.NullPointer("a callback")
	}
	g := request.NewGeneralized(process.Messages.Progress, request.Callbacks{
		Query: func() request.Status { return queryStatus(query, state) },
		Free:  func() error { return free.call(word(state)) },
		Cancel: func(complete bool) error {
			if complete {
				return cancel.call(word(state), 1)
			}
			return cancel.call(word(state), 0)
		},
	})
	return &g.Request, nil
}

func queryStatus(query callback, state mem.Addr) request.Status {
	room := borrowCells()
	defer room.giveBack()
	s := status(room.address(0))
	s.setEmpty()
	err := query.call(word(state), word(s))
	given := s.fields()
	got := request.Status{Source: int(given.Source), Tag: int(given.Tag), Bytes: given.Bytes(), Cancelled: given.Cancelled(), Err: err}
	switch got.Source {
	case abi.AnySource:
		got.Source = request.AnySource
	case abi.ProcNull:
		got.Source = request.ProcNull
	}
	if got.Tag == abi.AnyTag {
		got.Tag = request.AnyTag
	}
	return got
}

func mpiGrequestComplete(r *request.Request) error {
	g, ok := r.Operation().(*request.Generalized)
	if !ok {
		return api.Raise(r.Owner, errs.New(errs.Request, "the request is not a generalized one"))
	}
	if handle, freed := abandoned[g]; freed {
		delete(abandoned, g)
		requests.remove(handle)
	}
	return g.Declare()
}

func freeGeneralized(g *request.Generalized, at handleRef) error {
	if g.Pending() {
		door.Ordinary(func() { abandoned[g] = at.get() })
		at.set(requests.null())
	} else {
		requests.clear(at)
	}
	g.Free()
	return g.FreeErr()
}
