package rma

import (
	"gompi/core/errs"
	"gompi/core/tolerance"
)

// An Assert is a set of promises that a program makes to a synchronization call.
type Assert int

// The assertions.
const (
	NoCheck Assert = 1 << iota
	NoStore
	NoPut
	NoPrecede
	NoSucceed
)

func (a Assert) within(allowed Assert, names string) error {
	if a&^allowed != 0 {
		return errs.New(errs.Assert, "this call takes no assertions but %s", names)
	}
	return nil
}

// An epoch is the kind of access epoch that a rank is in.
type epoch uint8

const (
	noEpoch epoch = iota
	fenced        // by a fence, which opens an epoch only if an operation follows
	started
	locked // one rank or more
	lockedAll
)

func (s epoch) passive() bool { return s >= locked }

// An access says whether the epoch lets operations through to one member.
type access uint8

const (
	closed access = iota
	open
	awaitingPost
	awaitingLock
)

// admit waits until the epoch lets operations through to a member, if it ever will.
func (w *Window) admit(m *member) error {
	if m.access == closed && w.epoch == lockedAll {
		w.lockLate(m)
	}
	for wait := w.waiter(m.rank); m.access != open; {
		if m.access == closed {
			if err := w.channel.Guard.Err(); err != nil {
				return err
			}
			if w.toleratesUnlocked() {
				break
			}
			return errs.New(errs.RMASync, "no epoch allows access to rank %d; open one with MPI_Win_fence, "+
				"MPI_Win_start or MPI_Win_lock", m.rank)
		}
		if m.access == awaitingPost && w.self.control.posts(m.rank).Load() != m.posts {
			m.posts++
			m.access = open
			break
		}
		if err := wait.Step(); err != nil {
			return err
		}
	}
	return nil
}

// toleratesUnlocked reports whether to let an operation or a flush through to a member that no epoch is open to.
func (w *Window) toleratesUnlocked() bool {
	if w.epoch == locked && tolerance.UnlockedTarget.Tolerated() {
		w.strayed = true
		return true
	}
	return w.allocatedHere() && tolerance.NoEpoch.Tolerated()
}

// allocatedHere reports whether the library has allocated all the window's memory, on this host.
func (w *Window) allocatedHere() bool { return w.allDirect && w.flavor != Created }

// endAbandonedEpoch completes and unlocks what a program has left open in a window that it frees.
func (w *Window) endAbandonedEpoch() (err error) {
	switch w.epoch {
	case lockedAll:
		return w.UnlockAll()
	case locked:
		for rank := 0; rank < len(w.members) && err == nil; rank++ {
			if w.members[rank].lock != unlocked {
				err = w.Unlock(rank)
			}
		}
	default:
		w.flushAll()
		w.enter(noEpoch, false)
	}
	return err
}

// checkNoEpoch objects to a call that would begin an access epoch inside another.
func (w *Window) checkNoEpoch() error {
	var end string
	switch {
	case w.epoch == fenced && w.issued:
		end = "MPI_Win_fence"
	case w.epoch == started:
		end = "MPI_Win_complete"
	case w.epoch == locked:
		end = "MPI_Win_unlock"
	case w.epoch == lockedAll:
		end = "MPI_Win_unlock_all"
	default:
		return nil
	}
	return w.misuse(errs.New(errs.RMASync, "an access epoch is open; end it with %s first", end))
}

func (w *Window) checkNotExposed() error {
	if w.exposed {
		return w.misuse(errs.New(errs.RMASync, "an exposure epoch is open; end it with MPI_Win_wait first"))
	}
	return nil
}

func (w *Window) enter(s epoch, allOpen bool) { w.epoch, w.allOpen, w.issued = s, allOpen, false }

// fail keeps an error that arose outside any call, for the next synchronization to report.
func (w *Window) fail(err error) {
	if w.failure == nil {
		w.failure = err
	}
}

func (w *Window) takeFailure() error {
	if err := w.channel.Guard.Err(); err != nil {
		return err
	}
	err := w.failure
	if err != nil {
		w.failure = nil
	}
	return err
}
