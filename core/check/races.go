package check

import (
	"cmp"
	"slices"

	"gompi/core/call"
	"gompi/core/comm"
	"gompi/core/group"
	"gompi/core/op"
	"gompi/core/p2p"
	"gompi/core/rma"
	"gompi/diag"
)

// A window's life is cut into intervals by its fences, and by the blocking collectives of all its ranks,
// which are barriers under --check. At the end of an interval the origins send their logs to the
// targets. The operations of MPI_Win_start are sent by MPI_Win_complete instead.
//
// Two operations in one interval race if they conflict and neither can have been complete before the
// other began. Ranks can order themselves in more ways than could be followed, so the checker keeps no
// vector clocks. It takes a complete operation to precede another origin's if its own origin has
// communicated at all afterwards, or the other origin before. That misses some races, and invents none.

// An access is an operation in its origin's log.
type access struct {
	report
	target int
	reads  bool   // it returns data, and so is done once it is complete at the origin
	memory []byte // the watched part of the target's window, if it is mapped here
}

// A report is what the target is told of an access.
type report struct {
	Deed   diag.Deed
	Origin int
	Epoch  epoch
	Runs   []run // in the window, in the order of the data
	Writes bool
	// Accumulates of one basic type are atomic against each other. Both numbers are 0 for a put or a get.
	Atom     uint64
	AtomSize int

	Issued, Done  int    // the origin's events; Done is 0 until the operation is complete at the target
	Heard, Told   bool   // the origin has communicated in the interval before it issued it; after it was done
	Before, After uint64 // the images of the target's bytes, or 0 if they are not known: see stores.go

	Overwritten bool // the target has found another access that writes to the same bytes
}

type epoch int

const (
	fence epoch = iota
	generalActive
	passive
)

// A batch is one origin's accesses to one target.
type batch struct {
	Window   uint64 // the context of its communicator
	Accesses []report
	Partial  bool
}

// sendEpoch sends each target of MPI_Win_start its accesses, even if there are none.
func (k *Checker) sendEpoch(w *window) {
	if w.targets == nil {
		return
	}
	batches := k.takeBatches(w, func(a *access) bool { return a.Epoch == generalActive })
	for _, proc := range w.targets.All() {
		target := w.Group().Rank(proc)
		k.memos.Post(channelOf(w.Comm(), saltEpoch), diag.Encode(&batch{Accesses: batches[target], Partial: w.overflowed}), target, 0)
	}
	w.targets = nil
	k.forget(w, func(a *access) bool { return a.Epoch == generalActive })
}

// receiveEpoch compares the accesses of the origins of MPI_Win_post, which have all completed.
func (k *Checker) receiveEpoch(w *window) {
	var all batch
	for _, proc := range w.origins.All() {
		all.add(k.awaitBatch(w.Comm().Context.Derive(saltEpoch), w.Group().Rank(proc), 0))
	}
	k.examine(w, &all, max(k.told, k.heard) > w.posted)
	w.origins, w.noPut = nil, nil
	k.setSnapshot(w, nil)
}

func (b *batch) add(other *batch) {
	b.Accesses, b.Partial = append(b.Accesses, other.Accesses...), b.Partial || other.Partial
}

func (k *Checker) awaitBatch(context p2p.Context, source, tag int) *batch {
	for wait := k.rank.Messages.Progress.Waiter(); ; wait.Step() {
		if b, err := diag.Decode[batch](k.memos.Take(context, source, tag)); err == nil {
			return b
		}
	}
}

func (k *Checker) takeBatches(w *window, wanted func(*access) bool) map[int][]report {
	batches := map[int][]report{}
	for _, a := range w.log {
		if wanted(a) {
			a.Told = a.Done != 0 && k.told > a.Done
			batches[a.target] = append(batches[a.target], a.report)
		}
	}
	return batches
}

// forget drops accesses from the log.
func (k *Checker) forget(w *window, over func(*access) bool) {
	w.log, w.loggedRuns = slices.DeleteFunc(w.log, over), 0
	for _, a := range w.log {
		w.loggedRuns += len(a.Runs)
	}
}

// synchronize is the barrier of a blocking collective. It ends an interval of the windows that have the same ranks.
func (k *Checker) synchronize(on *comm.Comm) {
	if on.Inter() {
		_ = on.Team.Barrier() // the call itself will meet whatever made this fail
		return
	}
	var windows []*window
	for _, w := range k.windows {
		if w.Group().Compare(on.Group) == group.Identical {
			windows = append(windows, w)
		}
	}
	if most := []int{len(windows)}; on.Team.AllreduceInts(most, op.Max) == nil && most[0] > 0 {
		k.compareLogs(on, windows, nil)
	}
}

// compareLogs ends an interval of some windows, once all their ranks have come. A fence that has
// completed all operations is given as fenced.
func (k *Checker) compareLogs(on *comm.Comm, windows []*window, fenced *call.Record) {
	k.comparing++
	defer func() {
		k.comparing--
		k.rank.Messages.Progress.Signal()
	}()
	n, tag := on.Size(), k.ledgerOf(on).calls%p2p.MaxTag
	counts := make([]int, n+1) // of the memos to each rank, and of the ranks whose logs may be partial
	counts[n] = k.open - 1     // another thread's call may be an operation, or may end the interval too
	for _, w := range windows {
		for target, accesses := range k.takeBatches(w, func(a *access) bool { return a.Epoch != generalActive }) {
			k.memos.Post(channelOf(on, saltLog), diag.Encode(&batch{Window: uint64(w.Comm().Context), Accesses: accesses}), target, tag)
			counts[target]++
		}
		if w.overflowed {
			counts[n]++
		}
	}
	if on.Team.AllreduceInts(counts, op.Sum) != nil {
		return
	}
	received := map[uint64][]report{}
	for range counts[on.Rank] {
		b := k.awaitBatch(on.Context.Derive(saltLog), p2p.AnySource, tag)
		received[b.Window] = append(received[b.Window], b.Accesses...)
	}
	for _, w := range windows {
		all := batch{Accesses: received[uint64(w.Comm().Context)], Partial: counts[n] > 0}
		if fenced != nil && fenced.Assert&rma.NoStore != 0 {
			k.checkNoStore(w, &all, fenced)
		}
		if w.origins == nil { // or else the snapshot is that of the post
			k.examineInterval(w, &all, fenced != nil)
		}
		k.carryOver(w, fenced != nil)
	}
	_ = on.Team.Barrier() // no operation may come before the new snapshots
}

func (k *Checker) examineInterval(w *window, all *batch, allApplied bool) {
	for i := range all.Accesses {
		if a := &all.Accesses[i]; a.Done == 0 && !allApplied {
			a.After = 0 // its data may still be on their way
		}
	}
	k.examine(w, all, max(k.told, k.heard) > w.since)
	k.takeSnapshot(w)
}

// carryOver begins the next interval, whose log starts with the operations that are still pending.
func (k *Checker) carryOver(w *window, allComplete bool) {
	k.forget(w, func(a *access) bool { return a.Epoch != generalActive && (allComplete || a.Done != 0) })
	for _, a := range w.log {
		if a.Epoch != generalActive {
			a.Heard, a.Before, a.After = false, 0, 0
		}
	}
	w.since, k.renewed = k.tick(), append(k.renewed, w)
	w.overflowed = w.overflowed && len(w.loans) > 0
}

// A piece is one run of an access.
type piece struct {
	run
	of *report
}

// examine reports the races among the accesses to this rank's memory. talked says whether this rank
// has communicated since its snapshot.
func (k *Checker) examine(w *window, all *batch, talked bool) {
	const mostAtOnce = 32 // a run is compared with so many others, so that the cost stays linear
	var pieces, open []piece
	for i := range all.Accesses {
		a := &all.Accesses[i]
		for _, r := range a.Runs {
			pieces = append(pieces, piece{r, a})
		}
		if w.noPut != nil && a.Writes {
			k.report(diag.Error, "MPI_MODE_NOPUT is false: an operation writes to the window", *w.noPut, a.Deed)
		}
	}
	slices.SortStableFunc(pieces, func(a, b piece) int { return cmp.Compare(a.Start, b.Start) })
	for _, p := range pieces {
		if open = slices.DeleteFunc(open, func(o piece) bool { return o.End <= p.Start }); len(open) == mostAtOnce {
			open, all.Partial = open[1:], true
		}
		for _, o := range open {
			if o.of != p.of {
				k.compareAccesses(w, o, p)
			}
		}
		open = append(open, p)
	}
	if !all.Partial {
		k.findStores(w, all.Accesses, talked)
	}
}

// compareAccesses judges two runs that overlap.
func (k *Checker) compareAccesses(w *window, p, q piece) {
	a, b := p.of, q.of
	a.Overwritten, b.Overwritten = a.Overwritten || b.Writes, b.Overwritten || a.Writes
	if cmp.Or(a.Origin-b.Origin, a.Issued-b.Issued) > 0 {
		a, b = b, a
	}
	self := w.Comm().Rank
	switch {
	case !a.Writes && !b.Writes || a.mayPrecede(b, self) || b.mayPrecede(a, self):
	case a.Atom == 0 || b.Atom == 0:
		k.report(diag.Error, "one-sided operations race: nothing orders them, and one writes", a.Deed, b.Deed)
	case a.Atom != b.Atom || (p.Start-q.Start)%a.AtomSize != 0 && len(a.Runs)+len(b.Runs) == 2:
		k.report(diag.Error, "accumulates race: they are atomic only on the same elements of one predefined type", a.Deed, b.Deed)
	}
}

// mayPrecede reports whether an access can have been complete before another began.
func (a *report) mayPrecede(b *report, target int) bool {
	if a.Done == 0 || a.Origin == b.Origin {
		return a.Done != 0 && a.Done < b.Issued
	}
	return a.Told || b.Heard || a.Writes && b.Origin == target // which may have polled its memory
}
