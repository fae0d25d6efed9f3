package rma

import (
	"golang.org/x/sys/unix"

	"gompi/core/errs"
	"gompi/core/progress"
	"gompi/internal/door"
)

// A helper is the thread that serves a rank's windows while the program computes.
type helper struct {
	standIn *progress.StandIn
	thread  *door.Thread
}

// needsHelper reports whether another rank's passive-target epoch can send this rank packets.
func (w *Window) needsHelper() bool {
	private := w.flavor == Dynamic || w.self.size > 0 && w.location == 0
	return len(w.members) > 1 && (!w.local || private) && !w.noLocks()
}

// reviewHelper hires or releases the helper for this window.
func (w *Window) reviewHelper(needed bool) error {
	e := w.engine
	switch {
	case needed == w.helped:
	case needed:
		if err := e.startHelper(); err != nil {
			return err
		}
		w.helped = true
		e.helped++
	default:
		w.helped = false
		if e.helped--; e.helped == 0 {
			e.StopHelper()
		}
	}
	return nil
}

func (e *Engine) startHelper() error {
	if e.helper != nil {
		return nil
	}
	standIn := e.progress.NewStandIn()
	switch thread, errno := door.Spawn(standIn.Run); errno {
	case 0:
		e.helper = &helper{standIn, thread}
	case unix.ENOSYS: // ranks that are goroutines serve their windows only while they wait
	default:
		return errs.New(errs.Other, "cannot start the thread that serves passive-target operations: %v; "+
			"raise `ulimit -u`, or give the window the hint no_locks", errno)
	}
	return nil
}

// StopHelper ends the helper thread. One is left at finalization if some window was not freed.
func (e *Engine) StopHelper() {
	if h := e.helper; h != nil {
		e.helper = nil
		h.standIn.Dismiss()
		h.thread.Join()
	}
}
