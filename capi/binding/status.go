package binding

import (
	"gompi/capi/abi"
	"gompi/core/errs"
	"gompi/core/request"
	"gompi/internal/mem"
)

// A status is an MPI_Status in the program's memory, or 0 if the program ignores it.
type status mem.Addr

func statusRef(at word) status {
	if at == abi.StatusIgnore {
		return 0
	}
	return status(at)
}

// givenStatusArg is for the functions that are about a status, and so cannot ignore it.
func givenStatusArg(at word) (*abi.Status, error) {
	if at == abi.StatusIgnore {
		return nil, errs.New(errs.Arg, "the status is MPI_STATUS_IGNORE")
	}
	return status(at).fields(), nil
}

func (s status) fields() *abi.Status { return mem.At[abi.Status](mem.Addr(s)) }

// set stores all but MPI_ERROR, which only the functions that complete several requests may touch.
func (s status) set(from *request.Status) {
	if s == 0 {
		return
	}
	source, tag := from.Source, from.Tag
	switch source {
	case request.AnySource:
		source = abi.AnySource
	case request.ProcNull:
		source = abi.ProcNull
	}
	if tag == request.AnyTag {
		tag = abi.AnyTag
	}
	to := s.fields()
	to.Source, to.Tag = int32(source), int32(tag)
	to.SetHidden(from.Bytes, from.Cancelled)
}

func (s status) setError(code int) {
	if s != 0 {
		s.fields().Error = int32(code)
	}
}

// statuses is an array of them, or 0 if the program ignores them.
type statuses mem.Addr

func statusArray(at word) statuses {
	if at == abi.StatusesIgnore {
		return 0
	}
	return statuses(at)
}

func (s statuses) at(i int) status {
	if s == 0 {
		return 0
	}
	return status(mem.Addr(s).Add(i * mem.SizeOf[abi.Status]()))
}

// These read and write the program's own numbers, which need no conversion.

func mpiStatusGetSource(s *abi.Status) int { return int(s.Source) }
func mpiStatusGetTag(s *abi.Status) int    { return int(s.Tag) }
func mpiStatusGetError(s *abi.Status) int  { return int(s.Error) }
func mpiTestCancelled(s *abi.Status) bool  { return s.Cancelled() }

func mpiStatusSetSource(s *abi.Status, source int)        { s.Source = int32(source) }
func mpiStatusSetTag(s *abi.Status, tag int)              { s.Tag = int32(tag) }
func mpiStatusSetError(s *abi.Status, code int)           { s.Error = int32(code) }
func mpiStatusSetCancelled(s *abi.Status, cancelled bool) { s.SetHidden(s.Bytes(), cancelled) }
