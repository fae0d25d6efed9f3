package rma

import (
	"sync/atomic"

	"gompi/core/errs"
	"gompi/core/fault"
	"gompi/core/progress"
)

// A program may wait for a peer by calling a flush or MPI_Win_sync in a loop, though neither has
// anything to wait for itself. Each call has a weight, and a rank polls, and gives way if it is
// idle, whenever they add up to pollWeight.
const (
	flushWeight = 1
	syncWeight  = 16
	pollWeight  = 256
)

// tick is for the operations that read a target, which a program may also call in such a loop.
func (w *Window) tick() { w.service.progress.Tick(progress.Light) }

// Flush completes the operations on one rank, at both ends.
func (w *Window) Flush(rank int) error {
	if !w.holdsLock(rank) && !w.toleratesFlush(rank) {
		return w.unflushable(rank)
	}
	if !w.allDirect {
		w.flush(&w.members[rank])
	}
	if w.barrier(flushWeight) {
		if err := w.channel.Guard.Check(rank); err != nil {
			return err
		}
		return w.keepUp()
	}
	return nil
}

// FlushLocal completes the operations on one rank at the origin.
func (w *Window) FlushLocal(rank int) error {
	if !w.holdsLock(rank) && !w.toleratesFlush(rank) {
		return w.unflushable(rank)
	}
	if !w.allDirect {
		w.awaitAnswersOf(&w.members[rank])
	}
	return w.endLocalSync()
}

// FlushAll is Flush for every rank.
func (w *Window) FlushAll() error {
	if !w.epoch.passive() && !w.toleratesUnlocked() {
		return notPassive()
	}
	w.flushAll()
	return w.endSync(flushWeight)
}

// FlushLocalAll is FlushLocal for every rank.
func (w *Window) FlushLocalAll() error {
	if !w.epoch.passive() && !w.toleratesUnlocked() {
		return notPassive()
	}
	w.awaitAnswers()
	return w.endLocalSync()
}

// Sync orders this rank's loads and stores against those that follow.
func (w *Window) Sync() error { return w.endSync(syncWeight) }

func (w *Window) holdsLock(rank int) bool {
	return uint(rank) < uint(len(w.members)) && (w.epoch == lockedAll || w.members[rank].lock != unlocked)
}

func (w *Window) toleratesFlush(rank int) bool {
	return uint(rank) < uint(len(w.members)) && w.toleratesUnlocked()
}

func (w *Window) unflushable(rank int) error {
	if uint(rank) >= uint(len(w.members)) {
		return w.checkNull(rank)
	}
	return w.misuse(errs.New(errs.RMASync, "rank %d is not locked; a flush needs MPI_Win_lock or MPI_Win_lock_all first", rank))
}

func notPassive() error {
	return errs.New(errs.RMASync, "no rank is locked; a flush needs MPI_Win_lock or MPI_Win_lock_all first")
}

func (w *Window) endSync(weight uint32) error {
	if w.barrier(weight) {
		return w.keepUp()
	}
	return nil
}

// endLocalSync is endSync for a call that need not complete direct accesses, or has done so.
func (w *Window) endLocalSync() error {
	if w.weight += flushWeight; w.weight >= pollWeight || w.attentive {
		return w.keepUp()
	}
	return nil
}

// barrier completes direct accesses, for which any atomic will do, and reports whether to keep up.
func (w *Window) barrier(weight uint32) bool {
	return atomic.AddUint32(&w.weight, weight) >= pollWeight || w.attentive
}

// keepUp does what a wait would have done.
func (w *Window) keepUp() error {
	moved := w.service.progress.Poll()
	if w.weight >= pollWeight {
		if w.weight = 0; !moved {
			w.service.progress.MissMany()
		}
	}
	return w.takeFailure()
}

// quiet reports whether every packet to the member is known to have been served.
func (m *member) quiet() bool { return m.covered == m.writes && m.answered == m.asked }

func (w *Window) flush(m *member) {
	w.confirm(m)
	w.awaitAnswersOf(m)
}

func (w *Window) flushAll() {
	if !w.allDirect {
		w.confirmWrites()
		w.awaitAnswers()
	}
}

// confirm makes sure that an answer will follow the last write to the member.
func (w *Window) confirm(m *member) {
	if m.covered != m.writes {
		w.tell(m, header{kind: flush})
	}
}

func (w *Window) confirmWrites() {
	for _, m := range w.written {
		w.confirm(m)
	}
}

func (w *Window) awaitAnswersOf(m *member) {
	for wait, asked := w.waiter(m.rank), m.asked; m.answered < asked && wait.Step() == nil; {
	}
}

func (w *Window) awaitAnswers() {
	for wait := w.waiter(fault.Nobody); w.unanswered > 0 && wait.Step() == nil; {
	}
}

// AwaitAnswers returns when the results of all earlier operations have arrived, in any epoch.
func (w *Window) AwaitAnswers() { w.awaitAnswers() }
