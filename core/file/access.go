package file

import (
	"cmp"

	"gompi/core/datatype"
	"gompi/core/errs"
	"gompi/core/request"
	"gompi/core/tolerance"
)

// A Pointer says where an access starts.
type Pointer int

// The places where an access can start.
const (
	Explicit   Pointer = iota // at the Access's Offset
	Individual                // at this rank's pointer
	Shared                    // at the shared pointer; if collective, in order of rank
)

// An Access describes any of the standard's calls that read or write.
type Access struct {
	Direction  Direction
	Pointer    Pointer
	Offset     int // in etypes
	Collective bool
	Buffer     datatype.Buffer
	Invalid    error // what the caller found wrong with the arguments
}

// A transfer is one rank's access under way.
type transfer struct {
	request.Request
	operation request.Plain

	file      *File
	direction Direction
	data      data
	walk      walk
	moved     int   // bytes of the file
	err       error // the first
}

// Do makes an access, and returns when it is complete.
func (f *File) Do(a Access) request.Status {
	t, _ := f.start(a)
	return collect(&t.Request)
}

// Start begins an access and moves its pointer. An independent access is complete on return. A
// collective one has waited for no other rank, unless it is at the shared pointer.
func (f *File) Start(a Access) (*request.Request, error) {
	t, err := f.start(a)
	if err != nil {
		t.Free()
		return nil, err
	}
	return &t.Request, nil
}

// start makes a transfer even of an access that it refuses. That one has no data, and is there so
// that the other ranks of a collective access hear of the error and do not wait for ever.
func (f *File) start(a Access) (t *transfer, refusal error) {
	t = &transfer{file: f, direction: a.Direction}
	t.Init(f.engine.Progress, &t.operation)
	t.Owner = f
	refusal = t.prepare(a)
	t.fail(refusal)
	switch {
	case f.atomic: // each rank's part must be one indivisible access, which stripes would not be
		t.runAtomically()
	case a.Collective && f.team.Size() > 1:
		f.collectives.add(t)
		return t, refusal
	default:
		t.runAlone()
	}
	t.conclude()
	t.complete(false)
	return t, refusal
}

// prepare finds the transfer's data and places, and moves the pointer.
func (t *transfer) prepare(a Access) error {
	f, view := t.file, t.file.view
	etypes, invalid := t.measure(a, view)
	if invalid != nil && !a.Collective {
		return invalid
	}
	position, err := f.place(a, etypes)
	if err = cmp.Or(invalid, err); err != nil {
		return err
	}
	if a.Pointer != Individual {
		t.walk, err = view.walk(position, t.data.size)
		return err
	}
	reach := f.partial + t.data.size
	if t.walk, err = view.walk(position, reach); err == nil {
		if f.partial > 0 {
			t.walk.skip(f.partial)
		}
		f.position, f.partial = f.position+reach/view.unit, reach%view.unit
	}
	return err
}

// measure checks the access, and returns how many etypes it has: none, if it is refused.
func (t *transfer) measure(a Access, view *View) (etypes int, err error) {
	f := t.file
	if err := cmp.Or(a.Invalid, f.mode.permits(a.Direction)); err != nil {
		return 0, err
	}
	if a.Pointer != Shared {
		if err := f.mode.permitsSeeking(); err != nil {
			return 0, err
		}
	}
	if err := t.data.init(a, view.Representation, &f.engine.Arena); err != nil {
		return 0, err
	}
	if t.data.size%view.unit != 0 && (a.Pointer == Shared || !tolerance.PartialEtype.Tolerated()) {
		return 0, errs.New(errs.Type, "%d bytes are not a whole number of the view's etypes, which have %d", t.data.size, view.unit)
	}
	return t.data.size / view.unit, nil
}

// place returns the position at which an access of so many etypes starts.
func (f *File) place(a Access, etypes int) (int, error) {
	switch {
	case a.Pointer == Explicit:
		return a.Offset, nil
	case a.Pointer == Individual:
		return f.position, nil
	case a.Collective:
		return f.advanceInOrder(etypes)
	}
	return f.shared.add(etypes)
}

// fail notes an error, after which the transfer reaches no further places.
func (t *transfer) fail(err error) {
	if err != nil && t.err == nil {
		t.err, t.walk.left = err, 0
	}
}

// conclude finishes with the user's buffer.
func (t *transfer) conclude() {
	bytes, err := t.data.close(t.moved)
	t.Status.Bytes = bytes
	t.fail(err)
}

func (t *transfer) complete(aggregated bool) {
	if event := t.file.service.accessed; event.Watched() {
		event.Raise(int(t.direction), t.moved, number(aggregated))
		event.Deliver()
	}
	t.Status.Err = t.err
	t.Complete()
}

func collect(r *request.Request) request.Status {
	r.Wait()
	status := r.Status
	r.Retire()
	return status
}

func failed(err error) request.Status {
	status := request.Empty()
	status.Err = err
	return status
}
