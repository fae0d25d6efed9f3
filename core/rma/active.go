package rma

import (
	"gompi/core/errs"
	"gompi/core/fault"
	"gompi/core/group"
	"gompi/internal/door"
)

// Post exposes the window to a group of origins.
func (w *Window) Post(origins *group.Group, a Assert) error {
	if err := a.within(NoCheck|NoStore|NoPut, "MPI_MODE_NOCHECK, MPI_MODE_NOSTORE and MPI_MODE_NOPUT"); err != nil {
		return err
	}
	if err := w.checkNotExposed(); err != nil {
		return err
	}
	if w.epoch == fenced && w.issued {
		return w.checkNoEpoch()
	}
	if err := w.checkMembers(origins); err != nil {
		return err
	}
	w.exposed, w.origins = true, origins.Size()
	for i := 0; i < origins.Size() && a&NoCheck == 0; i++ {
		if m := w.memberAt(origins, i); w.allDirect {
			m.control.posts(w.self.rank).Add(1)
			w.peer(m).Wake()
		} else {
			w.tell(m, header{kind: post})
		}
	}
	return w.channel.Guard.Err()
}

// Start opens an access epoch on a group of targets. The first access to each waits for its post.
func (w *Window) Start(targets *group.Group, a Assert) error {
	if err := a.within(NoCheck, "MPI_MODE_NOCHECK"); err != nil {
		return err
	}
	if err := w.checkNoEpoch(); err != nil {
		return err
	}
	if err := w.checkMembers(targets); err != nil {
		return err
	}
	w.enter(started, false)
	for i := range targets.Size() {
		m := w.memberAt(targets, i)
		if m.access = awaitingPost; a&NoCheck != 0 {
			m.access = open
		}
		w.targets = door.Append(w.targets, m)
	}
	if w.flavor == AllocatedShared { // whose accesses may be loads and stores, which we do not see
		return w.admitTargets()
	}
	return nil
}

func (w *Window) admitTargets() error {
	for _, m := range w.targets {
		if err := w.admit(m); err != nil {
			return err
		}
	}
	return nil
}

// Complete ends the epoch of Start.
func (w *Window) Complete() error {
	if w.epoch != started {
		return errs.New(errs.RMASync, "no epoch was opened with MPI_Win_start")
	}
	if err := w.admitTargets(); err != nil && w.channel.Guard.Err() == nil {
		return err
	}
	// A target leaves MPI once it has our notice, so its answers and refusals must come first.
	if w.flavor == Dynamic {
		w.confirmWrites()
	}
	w.awaitAnswers()
	for _, m := range w.targets {
		if w.allDirect {
			m.control.completes.Add(1)
			w.peer(m).Wake()
		} else {
			w.tell(m, header{kind: complete})
		}
		m.access, m.covered = closed, m.writes
	}
	w.targets = w.targets[:0]
	w.enter(noEpoch, false)
	w.awaitDepartures()
	return w.takeFailure()
}

// Wait ends the epoch of Post, when every origin has completed.
func (w *Window) Wait() error {
	if !w.exposed {
		return notPosted()
	}
	for wait := w.waiter(fault.Nobody); !w.endExposure(); {
		if err := wait.Step(); err != nil {
			w.exposed = false
			return err
		}
	}
	return nil
}

// Test is Wait if that would return at once.
func (w *Window) Test() (done bool, err error) {
	if !w.exposed {
		return false, notPosted()
	}
	w.service.progress.Poll()
	if done = w.endExposure(); !done {
		w.service.progress.Miss()
		return false, w.channel.Guard.Err()
	}
	return done, nil
}

func notPosted() error { return errs.New(errs.RMASync, "no epoch was opened with MPI_Win_post") }

func (w *Window) endExposure() bool {
	if w.self.control.completes.Load()-w.completes < uint32(w.origins) {
		return false
	}
	w.completes += uint32(w.origins)
	w.exposed, w.origins = false, 0
	return true
}

func (w *Window) checkMembers(g *group.Group) error {
	for i := range g.Size() {
		if !w.Group().Contains(g.Proc(i)) {
			return errs.New(errs.Group, "rank %d of the group is not in the window's group", i)
		}
	}
	return nil
}

func (w *Window) memberAt(g *group.Group, i int) *member {
	return &w.members[w.Group().Rank(g.Proc(i))]
}
