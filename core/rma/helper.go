package rma

import (
	"golang.org/x/sys/unix"

	"gompi/core/errs"
	"gompi/core/progress"
	"gompi/internal/door"
)

// A helper is the thread that serves a rank's windows while the program computes.
type helper struct {
	progress *progress.Thread
	thread   *door.Thread
}

// needsHelper reports whether another rank's passive-target epoch can send this rank packets.
func (w *Window) needsHelper() bool {
	private := w.flavor == Dynamic || w.self.size > 0 && w.location == 0
	return len(w.members) > 1 && (!w.local || private) && !w.noLocks()
}

// reviewHelper hires or releases the helper for this window.
func (w *Window) reviewHelper(needed bool) error {
	s := w.service
	switch {
	case needed == w.helped:
	case needed:
		if err := s.startHelper(); err != nil {
			return err
		}
		w.helped = true
		s.helped++
	default:
		w.helped = false
		if s.helped--; s.helped == 0 {
			s.StopHelper()
		}
	}
	return nil
}

func (s *Service) startHelper() error {
	if s.helper != nil {
		return nil
	}
	background := s.progress.NewThread()
	switch thread, errno := door.Spawn(background.Run); errno {
	case 0:
		s.helper = &helper{background, thread}
	case unix.ENOSYS: // ranks that are goroutines serve their windows only while they wait
	default:
		return errs.New(errs.Other, "cannot start the thread that serves passive-target operations: %v; "+
			"raise `ulimit -u`, or give the window the hint no_locks", errno)
	}
	return nil
}

// StopHelper ends the helper thread. One is left at finalization if some window was not freed.
func (s *Service) StopHelper() {
	if h := s.helper; h != nil {
		s.helper = nil
		h.progress.Stop()
		h.thread.Join()
	}
}
