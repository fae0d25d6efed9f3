package session

import (
	"slices"
	"strconv"
	"strings"

	"gompi/core/comm"
	"gompi/core/errs"
	"gompi/core/group"
	"gompi/core/info"
)

const threadLevelHint = "thread_level"

// A Session is an MPI session: one library's own claim on the rank. Opening and finalizing one
// involves no other process, once the rank has started.
type Session struct {
	comm.Origin
	errs.Scope
	Rank *Rank

	level ThreadLevel
}

// Open begins a session.
func (r *Rank) Open(hints *info.Info) (*Session, error) {
	s := &Session{Rank: r, level: ThreadMultiple}
	if name, found := hints.Get(threadLevelHint); found {
		if s.level = ThreadLevel(slices.Index(threadLevelNames[:], name)); s.level < 0 {
			return nil, errs.New(errs.Arg, "the hint thread_level is %q; give the name of a level, such as MPI_THREAD_MULTIPLE", name)
		}
	}
	kinds, found := hints.Get(comm.MemoryKindsHint)
	if !found {
		kinds = r.Settings.MemoryAllocKinds
	}
	s.MemoryKinds, s.Buffer.Outer = comm.MemoryKinds(kinds), r.SendBuffer
	if r.Messages.Spans() && r.dismissed {
		return nil, errs.New(errs.UnsupportedOperation, "a job that spans hosts cannot open its first session after MPI_Finalize; open one before")
	}
	if err := r.enter(); err != nil {
		return nil, err
	}
	s.Session, r.hadSession = s, true
	return s, nil
}

// Finalize ends the session.
func (s *Session) Finalize() error {
	s.Rank.Comms.DetachAll(&s.Origin)
	s.Session = nil
	return s.Rank.leave()
}

// Hints returns a new Info with the hints in force.
func (s *Session) Hints() *info.Info {
	return info.Of(threadLevelHint, s.level.String(), comm.MemoryKindsHint, s.MemoryKinds)
}

// ProcessSets returns the names of the process sets.
func (*Session) ProcessSets() []string { return []string{comm.WorldSet, comm.SelfSet} }

// ProcessSet returns the name of the nth process set.
func (s *Session) ProcessSet(n int) (string, error) {
	names := s.ProcessSets()
	if n < 0 || n >= len(names) {
		return "", errs.New(errs.Arg, "there is no process set number %d; the session has %d", n, len(names))
	}
	return names[n], nil
}

// Group returns the members of a process set.
func (s *Session) Group(set string) (*group.Group, error) {
	switch {
	case strings.EqualFold(set, comm.WorldSet):
		return s.Rank.Comms.Job().From(&s.Origin), nil
	case strings.EqualFold(set, comm.SelfSet):
		return s.Rank.Comms.Alone().From(&s.Origin), nil
	}
	return nil, errs.New(errs.Arg, "there is no process set %q; there are %s and %s", set, comm.WorldSet, comm.SelfSet)
}

// Describe returns a new Info about a process set.
func (s *Session) Describe(set string) (*info.Info, error) {
	members, err := s.Group(set)
	if err != nil {
		return nil, err
	}
	return info.Of("mpi_size", strconv.Itoa(members.Size())), nil
}
