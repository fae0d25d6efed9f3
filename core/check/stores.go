package check

import (
	"bytes"
	"hash/fnv"
	"slices"

	"gompi/core/call"
	"gompi/core/datatype"
	"gompi/core/rma"
	"gompi/diag"
	"gompi/internal/mem"
)

// The checker does not see a target's own stores to its window, but it sees their effects. The target
// keeps a snapshot of its memory from the start of the interval, and the origin notes an image, which is
// a hash, of the bytes before and after each write. If one operation alone cannot explain how its
// bytes have changed, the target has stored to them.

const (
	mostWatched      = 256 << 10 // bytes at the start of one window
	mostWatchedInAll = 2 << 20   // of a rank's windows
)

// watched returns the part of this rank's memory whose stores can be told from operations.
func (k *Checker) watched(w *window) []byte {
	base, size, _ := w.Memory()
	size = min(size, mostWatched)
	l, leased := w.regions[base]
	if size == 0 || w.overlapped || k.snapshots-len(w.snapshot)+size > mostWatchedInAll ||
		w.Flavor() == rma.AllocatedShared || w.Flavor() == rma.Created && (!leased || k.lapse(l) != "") {
		return nil
	}
	return mem.Bytes(base, size)
}

func (k *Checker) takeSnapshot(w *window) {
	k.setSnapshot(w, append(w.snapshot[:0], k.watched(w)...))
	w.fenced = false
}

func (k *Checker) setSnapshot(w *window, snapshot []byte) {
	k.snapshots += len(snapshot) - len(w.snapshot)
	w.snapshot = snapshot
}

// noteOverlaps marks a new window and those that share its memory, since one's operations are stores to the other.
func (k *Checker) noteOverlaps(w *window) {
	spanOf := func(w *window) run {
		base, size, _ := w.Memory()
		return run{int(base), int(base) + size}
	}
	for _, other := range k.windows {
		if spanOf(w).overlaps(spanOf(other)) {
			w.overlapped, other.overlapped = true, true
		}
	}
}

// imageOf returns 0 unless all the runs lie in the memory.
func imageOf(memory []byte, runs []run) uint64 {
	hash := fnv.New64a()
	for _, r := range runs {
		if r.Start < 0 || r.End > len(memory) || r.End < r.Start {
			return 0
		}
		_, _ = hash.Write(memory[r.Start:r.End]) // it never fails
	}
	return hash.Sum64() | 1
}

func imageOfBuffer(b datatype.Buffer) uint64 {
	if b.Size() > mostWatched {
		return 0
	}
	var data []byte
	var cursor datatype.Cursor
	for cursor.Reset(b); len(data) < b.Size(); {
		data = append(data, mem.Bytes(cursor.Next(b.Size()))...)
	}
	return imageOf(data, []run{{0, len(data)}})
}

// findStores reports the accesses whose bytes this rank has also stored to.
func (k *Checker) findStores(w *window, accesses []report, talked bool) {
	if len(accesses) == 0 || len(w.snapshot) == 0 {
		return
	}
	memory := k.watched(w)
	for i := range accesses {
		a := &accesses[i]
		before, after := imageOf(w.snapshot, a.Runs), imageOf(memory, a.Runs)
		if before == 0 || after == 0 || a.Overwritten || a.Origin == w.Comm().Rank || a.Epoch == passive && talked {
			continue
		}
		// Could the ranks have ordered a store before the operation? Could they after it?
		first, last := a.Heard && (talked || a.Epoch == passive) || a.Epoch == generalActive && talked, a.Told
		switch changed := before != after && !first && !last; {
		case a.Writes && (a.Before != 0 && a.Before != before && !first || a.After != 0 && a.After != after && !last):
			k.report(diag.Error, "an operation races with a store: its target also wrote to the bytes that it writes", a.Deed)
		case !a.Writes && changed && a.Epoch != passive:
			k.report(diag.Error, "an operation races with a store: its target wrote to the bytes that it reads", a.Deed)
		case !a.Writes && changed && a.Atom == 0: // the program may be polling, which unified memory allows
			k.report(diag.Warning, "the result of a get depends on timing: its target wrote to the bytes that it reads", a.Deed)
		}
	}
}

// checkNoStore tests the assertion that the program has not stored to its window since the last fence.
func (k *Checker) checkNoStore(w *window, all *batch, c *call.Record) {
	if !w.fenced || all.Partial || slices.ContainsFunc(all.Accesses, func(a report) bool { return a.Writes }) {
		return
	}
	if memory := k.watched(w); len(memory) == len(w.snapshot) && !bytes.Equal(memory, w.snapshot) {
		k.report(diag.Error, "MPI_MODE_NOSTORE is false: the rank has written to its window since the last fence",
			k.deed(c.Name+" with MPI_MODE_NOSTORE on "+w.label()))
	}
}
