package binding

import (
	"gompi/core/errs"
	"gompi/core/group"
	"gompi/core/info"
	"gompi/core/session"
)

var sessions = objectsOf[session.Session](sessionFamily)

// firstHandlerArg is for the handler of an object yet to be made, which also hears of the errors in
// making it.
func firstHandlerArg(handle word) (*errs.Scope, error) {
	handler, err := errhandlers.arg(handle)
	return &errs.Scope{Handler: handler}, err
}

func mpiSessionGetInfo(s *session.Session) *info.Info { return s.Hints() }

func mpiSessionGetNumPsets(s *session.Session, _ *info.Info) int { return len(s.ProcessSets()) }

func mpiSessionGetNthPset(s *session.Session, _ *info.Info, n int, room integer, into text) error {
	name, err := s.ProcessSet(n)
	if err != nil {
		return err
	}
	return into.setMeasured("pset_name", name, room)
}

func mpiSessionGetPsetInfo(s *session.Session, name string) (*info.Info, error) {
	return s.Describe(name)
}

func mpiGroupFromSessionPset(s *session.Session, name string) (*group.Group, error) {
	return s.Group(name)
}
