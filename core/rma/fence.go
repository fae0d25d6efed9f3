package rma

import (
	"math/bits"

	"gompi/core/coll"
	"gompi/core/datatype"
	"gompi/core/errs"
	"gompi/core/fault"
	"gompi/core/op"
	"gompi/core/tolerance"
	"gompi/internal/mem"
)

// CheckFence returns the error for which this rank would refuse a fence.
func (w *Window) CheckFence(a Assert) error {
	const names = "MPI_MODE_NOSTORE, MPI_MODE_NOPUT, MPI_MODE_NOPRECEDE and MPI_MODE_NOSUCCEED"
	switch err := a.within(NoStore|NoPut|NoPrecede|NoSucceed, names); {
	case err != nil:
		return err
	case w.epoch <= fenced:
		return w.checkNotExposed()
	case w.epoch.passive() && w.allocatedHere() && tolerance.FenceWhileLocked.Tolerated():
		return nil
	}
	return w.checkNoEpoch()
}

// Fence ends one active-target epoch of all ranks, and begins the next.
func (w *Window) Fence(a Assert) error {
	if err := w.CheckFence(a); err != nil {
		return err
	}
	err := outOfStep(w.completeEverywhere())
	if w.epoch.passive() {
		return err
	}
	if a&NoSucceed != 0 {
		w.enter(noEpoch, false)
	} else {
		w.enter(fenced, true)
	}
	return err
}

// outOfStep explains a mismatch in one of the window's own collectives, whose data mean nothing to the program.
func outOfStep(err error) error {
	if class := errs.ClassOf(err); class == errs.Truncate || class == errs.NotSame {
		return errs.New(errs.RMASync, "the ranks are in different collective calls on the window; each must call MPI_Win_fence as often as the others")
	}
	return err
}

// AllFlushAll is FlushAll by all ranks together. On return, the earlier operations of every one of
// them are complete.
func (w *Window) AllFlushAll() error {
	if !w.epoch.passive() {
		return notPassive()
	}
	return outOfStep(w.completeEverywhere())
}

// rounds is how many rounds of collective completion a target counts writes for. Other threads go
// on writing during a round, and an origin can be two rounds ahead before the target sees this one end.
const rounds = 4

// A tally is a window's state of collective completion.
type tally struct {
	round   uint8
	strayed bool           // an operation has gone to a rank that is not locked, so the last unlock must complete it
	applied [rounds]uint32 // the writes that this rank has served, by the round that they were sent in
	written []*member      // those that this rank may have written to in this round

	// counting says which way the next even and odd rounds go. Each follows the last of its parity,
	// as many programs fence twice for each epoch that has operations.
	counting [2]bool
	adaptive bool
}

// completeEverywhere returns when the earlier operations of all ranks are complete.
func (w *Window) completeEverywhere() error {
	if len(w.members) == 1 {
		return w.channel.Guard.Err()
	}
	if w.allDirect {
		return w.team.Barrier()
	}
	round := w.round
	busiest := [1]int{w.unconfirmedTargets()}
	if !w.counting[round%2] {
		w.closeRound(nil)
		w.confirmWrites()
	} else if err := w.completeByCounting(); err != nil {
		return err
	}
	w.awaitAnswers()
	// This is the barrier, and it has all ranks agree on how to go on.
	if err := w.team.AllreduceInts(busiest[:], op.Max); err != nil {
		return err
	}
	if w.adaptive {
		w.counting[round%2] = countingPays(len(w.members), busiest[0])
	}
	w.applied[round%rounds] = 0
	w.forgetCounted()
	return w.takeFailure()
}

func (w *Window) unconfirmedTargets() (n int) {
	for _, m := range w.written {
		if m.covered != m.writes {
			n++
		}
	}
	return n
}

// closeRound has later writes belong to the next round. If counts is not nil, it gets the number of
// this round's writes to each target that had any.
func (w *Window) closeRound(counts []uint32) {
	for _, m := range w.written {
		if counts != nil {
			counts[m.rank] = uint32(m.writes - m.counted)
		}
		m.counted = m.writes
	}
	w.round++
}

// completeByCounting learns how many writes all ranks sent to this one in the round, and serves them.
func (w *Window) completeByCounting() error {
	ranks, applied := len(w.members), &w.applied[w.round%rounds]
	size := (ranks + 1) * mem.SizeOf[uint32]()
	vector := w.service.reserve(size)
	counts := mem.Slice[uint32](vector, ranks+1)
	expected := &counts[ranks]
	clear(counts)
	w.closeRound(counts)
	err := w.team.ReduceScatter(vector, &coll.Blocks{Addr: mem.Of(expected), Count: 1, Type: datatype.Uint32}, op.Sum)
	for wait := w.waiter(fault.Nobody); err == nil && *applied != *expected; {
		err = wait.Step()
	}
	w.service.p2p.Arena.Free(vector, size)
	return err
}

// forgetCounted drops the members whose writes all belonged to the round that has ended.
func (w *Window) forgetCounted() {
	kept := 0
	for _, m := range w.written {
		m.covered = max(m.covered, m.counted)
		if m.listed = m.writes != m.counted; m.listed {
			w.written[kept] = m
			kept++
		}
	}
	w.written = w.written[:kept]
}

// countingPays compares a reduce-scatter of a count for each rank with a round trip to each of the
// busiest origin's targets. The costs are nanoseconds on a typical network; only their ratios matter.
func countingPays(ranks, targets int) bool {
	const latency, perMessage, perCount = 1000, 250, 1
	steps := bits.Len(uint(ranks - 1))
	return targets > 0 && steps*(latency+2*perMessage)+ranks*perCount < 2*latency+4*targets*perMessage
}
