package rma

import (
	"gompi/core/errs"
	"gompi/internal/door"
)

// A LockType is a kind of lock.
type LockType uint8

// The kinds of lock. The unexported ones are states of a member.
const (
	unlocked LockType = iota
	Shared
	Exclusive
	assumed // under MPI_MODE_NOCHECK, so there is nothing to release
)

// Lock opens a passive-target epoch on one rank, and returns with the lock held.
func (w *Window) Lock(kind LockType, rank int, a Assert) error {
	if err := a.within(NoCheck, "MPI_MODE_NOCHECK"); err != nil {
		return err
	}
	if uint(rank) >= uint(len(w.members)) {
		return w.checkNull(rank)
	}
	if w.epoch != locked {
		if err := w.checkNoEpoch(); err != nil {
			return err
		}
		w.enter(locked, false)
	}
	m := &w.members[rank]
	if m.lock != unlocked {
		return errs.New(errs.RMASync, "rank %d is locked already; call MPI_Win_unlock first", rank)
	}
	w.locks++
	if a&NoCheck != 0 {
		m.lock, m.access = assumed, open
		return nil
	}
	if w.local && m.control.lock.try(kind) {
		m.lock, m.access = kind, open
		return nil
	}
	w.acquire(m, kind)
	err := w.admit(m)
	if err != nil { // the window has failed, and there is no epoch to end
		m.lock, m.access = unlocked, closed
		if w.locks--; w.locks == 0 {
			w.enter(noEpoch, false)
		}
	}
	return err
}

// Unlock completes the operations on one rank, and ends the epoch of Lock.
func (w *Window) Unlock(rank int) error {
	if uint(rank) >= uint(len(w.members)) {
		return w.checkNull(rank)
	}
	m := &w.members[rank]
	if w.epoch != locked || m.access != open {
		return w.misuse(errs.New(errs.RMASync, "rank %d was not locked with MPI_Win_lock", rank))
	}
	byAtomic := w.local && m.lock != assumed
	if w.releasesByPacket(m) {
		w.release(m)
		w.flush(m)
	} else {
		if !m.quiet() {
			w.flush(m)
		}
		w.release(m)
	}
	if w.locks--; w.locks == 0 {
		if w.strayed {
			w.strayed = false
			w.flushAll()
		}
		w.enter(noEpoch, false)
	}
	if byAtomic {
		return w.endLocalSync()
	}
	return w.endSync(flushWeight)
}

// LockAll opens a passive-target epoch with a shared lock on every rank. Where locks are packets,
// it takes this rank's, and the first access to any other takes that one's.
func (w *Window) LockAll(a Assert) error {
	if err := a.within(NoCheck, "MPI_MODE_NOCHECK"); err != nil {
		return err
	}
	if err := w.checkNoEpoch(); err != nil {
		return err
	}
	w.enter(lockedAll, a&NoCheck != 0 || w.local)
	switch {
	case a&NoCheck != 0:
	case w.local:
		w.shareAll()
	default:
		return w.admit(w.self)
	}
	return w.channel.Guard.Err()
}

// UnlockAll completes all operations, and ends the epoch of LockAll.
func (w *Window) UnlockAll() error {
	if w.epoch != lockedAll {
		return errs.New(errs.RMASync, "no epoch was opened with MPI_Win_lock_all")
	}
	if w.local {
		w.flushAll()
	}
	w.releaseTargets()
	w.flushAll()
	w.enter(noEpoch, false)
	return w.endSync(flushWeight)
}

func (w *Window) lockLate(m *member) {
	w.targets = door.Append(w.targets, m)
	w.acquire(m, Shared)
}

// shareAll takes every shared lock or none. It waits with none held, as whoever is in its way may
// be waiting for one of the others.
func (w *Window) shareAll() {
	for first := w.self; first != nil && w.channel.Guard.Err() == nil; {
		w.releaseTargets()
		w.lockLate(first)
		first = nil
		for rank := 0; rank < len(w.members) && first == nil; rank++ {
			if m := &w.members[rank]; m.lock == Shared {
				continue
			} else if m.control.lock.try(Shared) {
				m.lock, w.targets = Shared, door.Append(w.targets, m)
			} else {
				first = m
			}
		}
	}
}

func (w *Window) releaseTargets() {
	for _, m := range w.targets {
		w.release(m)
	}
	w.targets = w.targets[:0]
}

// acquire takes a member's lock word, or asks its server to. If the window fails meanwhile, it holds nothing.
func (w *Window) acquire(m *member, kind LockType) {
	m.lock, m.access = kind, awaitingLock
	if !w.local {
		w.tell(m, header{kind: lock, code: uint8(kind)})
		return
	}
	var err error
	if !m.control.lock.try(kind) {
		w.self.control.blocked.Add(1)
		m.control.waiters.Add(1)
		for wait := w.waiter(m.rank); err == nil && !m.control.lock.try(kind); {
			err = wait.Step()
		}
		m.control.waiters.Add(-1)
		w.self.control.blocked.Add(-1)
	}
	if m.access = open; err != nil {
		m.lock, m.access = assumed, closed
	}
}

// releasesByPacket reports whether the release follows this rank's operations by itself.
func (w *Window) releasesByPacket(m *member) bool { return !w.local && m.lock != assumed }

func (w *Window) release(m *member) {
	switch {
	case w.releasesByPacket(m):
		w.tell(m, header{kind: unlock, code: uint8(m.lock)})
	case m.lock != assumed && m.control.lock.release(m.lock) && m.control.waiters.Load() != 0:
		for rank := range w.members {
			if waiter := &w.members[rank]; waiter.control.blocked.Load() != 0 {
				w.peer(waiter).Wake()
			}
		}
	}
	m.lock, m.access = unlocked, closed
}

// A lockRequest is an origin that the server has yet to grant the lock to.
type lockRequest struct {
	origin *member
	kind   LockType
}

func (w *Window) onLock(origin *member, kind LockType) {
	if w.self.control.lock.try(kind) {
		w.tell(origin, header{kind: grant})
	} else {
		w.lockQueue = door.Append(w.lockQueue, lockRequest{origin, kind})
	}
}

func (w *Window) onUnlock(kind LockType) {
	if w.self.control.lock.release(kind) {
		waiting := w.lockQueue
		w.lockQueue = waiting[:0]
		for _, r := range waiting {
			w.onLock(r.origin, r.kind)
		}
	}
}
