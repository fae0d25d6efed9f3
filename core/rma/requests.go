package rma

import (
	"gompi/core/datatype"
	"gompi/core/fault"
	"gompi/core/op"
	"gompi/core/request"
	"gompi/internal/door"
)

// A fetch is an operation as its origin sees it, until the last of its data has come back.
type fetch struct {
	request.Request
	result     datatype.Cursor
	due        int          // the answers to come, and one more while the operation is being issued
	unanswered int          // the answers alone
	guard      *fault.Guard // of the window that they come from
	token      uint32
	service    *Service
	next       *fetch
}

func (s *Service) newFetch() *fetch {
	if s.freeFetches == nil {
		f := door.New[fetch]()
		f.service, f.token = s, uint32(len(s.fetches))
		s.fetches, s.freeFetches = door.Append(s.fetches, f), f
	}
	f := s.freeFetches
	s.freeFetches, f.due = f.next, 1
	f.Init(s.progress, f)
	return f
}

// aim readies the fetch of a request, or a new one that nobody waits for, to fill a buffer. The
// caller advances it once after sending its packets.
func (s *Service) aim(f *fetch, result datatype.Buffer) *fetch {
	if f == nil {
		f = s.newFetch()
		f.Free()
	} else {
		f.due++
	}
	result.Type.Pin()
	f.result.Reset(result)
	return f
}

func (f *fetch) advance() {
	if f.due--; f.due == 0 {
		f.Complete()
	}
}

// Start is for package request, which never calls it: no fetch is persistent.
func (f *fetch) Start() error { return nil }

// Cancel is for package request. The operation goes on.
func (f *fetch) Cancel() error { return nil }

// Release is for package request.
func (f *fetch) Release() { f.next, f.service.freeFetches = f.service.freeFetches, f }

// requestFor returns the request of an operation whose issue ended with err.
func (w *Window) requestFor(f *fetch, err error) (*request.Request, error) {
	f.Owner = w
	f.advance()
	if err == nil {
		err = w.channel.Guard.Err()
	}
	if err != nil || f.Done() && f.Status.Err == nil {
		f.Free()
		return w.sent(err)
	}
	return &f.Request, nil
}

// sent is requestFor of an operation that fetches nothing.
func (w *Window) sent(err error) (*request.Request, error) {
	if err != nil {
		return nil, err
	}
	return w.service.p2p.Sent, nil
}

// Rput is Put with a request, which is complete at once.
func (w *Window) Rput(origin datatype.Buffer, t Target) (*request.Request, error) {
	return w.sent(w.Put(origin, t))
}

// Raccumulate is Accumulate with a request, which is complete at once.
func (w *Window) Raccumulate(origin datatype.Buffer, t Target, o *op.Op) (*request.Request, error) {
	return w.sent(w.Accumulate(origin, t, o))
}

// Rget is Get with a request, which completes when the data have come.
func (w *Window) Rget(origin datatype.Buffer, t Target) (*request.Request, error) {
	if size := origin.Size(); t.mirrors(origin) && w.resolveFast(t.Rank, t.Disp, size) != 0 {
		return w.sent(w.Get(origin, t))
	}
	f := w.service.newFetch()
	return w.requestFor(f, w.get(origin, t, f))
}

// RgetAccumulate is GetAccumulate with a request, which completes when the old data have come.
func (w *Window) RgetAccumulate(origin, result datatype.Buffer, t Target, o *op.Op) (*request.Request, error) {
	f := w.service.newFetch()
	return w.requestFor(f, w.fetchAndAccumulate(&origin, &result, t, o, f))
}
