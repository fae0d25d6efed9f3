package rma

import "gompi/core/errs"

// needsHelper reports whether another rank's passive-target epoch can send this rank packets.
func (w *Window) needsHelper() bool {
	private := w.flavor == Dynamic || w.self.size > 0 && w.location == 0
	return len(w.members) > 1 && (!w.local || private) && !w.noLocks()
}

// reviewHelper keeps the rank's progress thread running for as long as some window needs it.
func (w *Window) reviewHelper(needed bool) error {
	switch {
	case needed == w.helped:
	case needed:
		if err := w.service.progress.RetainThread(); err != nil {
			return errs.New(errs.Other, "cannot start the thread that serves passive-target operations: %s; "+
				"raise `ulimit -u`, or give the window the hint no_locks", err.Error())
		}
		w.helped = true
	default:
		w.helped = false
		w.service.progress.ReleaseThread()
	}
	return nil
}
