package check

import (
	"cmp"
	"fmt"
	"slices"

	"gompi/core/call"
	"gompi/core/datatype"
	"gompi/core/group"
	"gompi/core/op"
	"gompi/core/rma"
	"gompi/diag"
	"gompi/internal/mem"
)

// An origin logs each one-sided operation until it is complete and its target has been told. The
// target compares the logs of all origins: see races.go.

// mostAccesses and mostLoggedRuns bound a window's log. Later operations go unlogged until it is emptied.
const (
	mostAccesses   = 1 << 12
	mostLoggedRuns = 1 << 16
)

// A window is what the checker knows of one, as an origin and as a target.
type window struct {
	*rma.Window
	regions map[mem.Addr]lease // the program's memory in the window

	log        []*access
	loggedRuns int
	overflowed bool            // an operation is missing from the log
	loans      map[int][]*loan // the origin's buffers that are pending, by target

	locks   map[int]bool // the targets that are locked, and whether exclusively; allRanks for MPI_Win_lock_all
	targets *group.Group // of MPI_Win_start
	origins *group.Group // of MPI_Win_post
	issued  *diag.Deed   // an operation that only a fence will complete
	noPut   *diag.Deed   // the call that has promised that no operation will write here

	since      int    // the event at which the current interval began
	posted     int    // the event of the last MPI_Win_post
	snapshot   []byte // the start of this rank's memory at the later of the two, or nil
	overlapped bool   // another window has had some of the same memory
	fenced     bool   // a fence took the snapshot
}

const allRanks = -1

func (w *window) label() string { return cmp.Or(w.Name, "a window") }

// addWindow follows the creation of a window, on all its ranks.
func (k *Checker) addWindow(c *call.Record, made *rma.Window) {
	if k.ledgerOf(made.Comm()).foreign {
		return
	}
	w := &window{Window: made, regions: map[mem.Addr]lease{}, loans: map[int][]*loan{}, locks: map[int]bool{}}
	k.noteOverlaps(w)
	k.windows[made] = w
	if base, size, _ := made.Memory(); made.Flavor() == rma.Created {
		k.addRegion(c, w, datatype.Bytes(base, size))
	}
	k.takeSnapshot(w)
	k.carryOver(w, true)
	_ = made.Comm().Team.Barrier() // no operation may come before the snapshot; a later call meets any failure
}

func (k *Checker) addRegion(c *call.Record, w *window, region datatype.Buffer) {
	if region.Count == 0 {
		return
	}
	l := &loan{buffer: region, span: spanOf(region), deed: k.deed(c.Name + " exposes " + diag.Count(region.Count, "byte"))}
	if !l.readable() {
		k.report(diag.Error, "the memory of a window is not mapped", l.deed)
		return
	}
	k.checkBounds(l)
	w.regions[region.Addr] = k.leaseAt(l.span.Start, l.deed)
}

// checkRegions reports the memory that the program has given up while it is in the window.
func (k *Checker) checkRegions(c *call.Record, w *window) {
	const most = 16 // a dynamic window may have very many
	checked := 0
	for addr, l := range w.regions {
		if how := k.lapse(l); how != "" {
			severity := diag.Error
			if c.Operation == "win_free" && l.block.Size > 0 { // the two calls are often made in the wrong order, with no harm
				severity = diag.Warning
			}
			k.report(severity, "memory "+how+" while it was in a window", l.deed, k.deed(c.Name+" on "+w.label()))
			delete(w.regions, addr)
		}
		if checked++; checked == most {
			break
		}
	}
}

// enterAccess checks and logs a one-sided operation.
func (k *Checker) enterAccess(c *call.Record, w *window, e *Errand) {
	t := c.Target
	if t.Rank < 0 || !t.Type.Takes(t.Count) {
		return
	}
	for wait := k.rank.Messages.Progress.Waiter(); k.comparing > 0; { // another thread needs the windows to be still
		wait.Step()
	}
	remote := datatype.Buffer{Count: t.Count, Type: t.Type}
	text := c.Name + " of " + amount(remote)
	if c.Op != nil {
		text += " by " + opText(c.Op)
	}
	e.deed = k.deed(fmt.Sprintf("%s at displacement %d of rank %d on %s", text, t.Disp, t.Rank, w.label()))
	e.loans = k.loansOf(c, e.deed, e.deed)
	k.compareWithPending(e.loans)

	a := &access{report: report{Deed: e.deed, Writes: c.Operation != "get" && c.Op != op.NoOp}, target: t.Rank, reads: c.Recv.N > 0}
	size := remote.Size()
	if c.Operation == "put" {
		size = min(size, c.Send.Size())
		k.compareSides(c.Send.Block(0), remote, size, e.deed)
	} else if c.Operation == "get" {
		k.compareSides(c.Recv.Block(0), remote, min(size, c.Recv.Size()), e.deed)
	} else if basic := t.Type.Basic(); basic != nil {
		hash, _ := basic.Hash(basic.Size())
		a.Atom, a.AtomSize = hash.Storage, basic.Extent()
	}
	if size > 0 {
		k.logAccess(w, a, t, size)
		e.access = a
	}
}

// compareSides compares the type signatures of the two sides of a put or a get.
func (k *Checker) compareSides(origin, target datatype.Buffer, size int, deed diag.Deed) {
	if size > 0 && origin.Type != target.Type {
		k.compareTypes(claim{Deed: deed.And("the origin has " + amount(origin))}.upTo(origin, size), claim{}.upTo(target, size))
	}
}

func (k *Checker) logAccess(w *window, a *access, t rma.Target, size int) {
	if len(w.log) >= mostAccesses || w.loggedRuns >= mostLoggedRuns {
		w.overflowed = true
		return
	}
	base, room, unit, err := w.SharedQuery(t.Rank)
	if err != nil { // a dynamic window, whose displacements are addresses
		unit = 1
	}
	runs, whole := runsOf(datatype.Buffer{Addr: mem.Addr(t.Disp * unit), Count: t.Count, Type: t.Type}, size)
	a.Runs, a.Origin, a.Issued, a.Heard = runs, w.Comm().Rank, k.tick(), k.heard > w.since
	switch {
	case w.targets != nil:
		a.Epoch = generalActive
	case len(w.locks) > 0:
		a.Epoch = passive
	}
	if whole && base != 0 {
		a.memory = mem.Bytes(base, min(room, mostWatched))
	}
	if a.Writes && a.Epoch != generalActive { // there the operation may yet have to wait for the post
		a.Before = imageOf(a.memory, a.Runs)
	}
	w.log, w.loggedRuns, w.overflowed = append(w.log, a), w.loggedRuns+len(runs), w.overflowed || !whole
}

func (k *Checker) leaveAccess(c *call.Record, w *window, e *Errand) {
	a := e.access
	if c.Err != nil {
		w.log = slices.DeleteFunc(w.log, func(other *access) bool { return other == a })
	}
	if c.Err != nil || a == nil {
		return
	}
	if k.told = k.tick(); a.reads {
		w.AwaitAnswers() // so that the results can be sealed
		k.heard = k.told
	}
	k.lend(e.loans)
	for _, l := range e.loans {
		if l.writes {
			l.seal()
		}
	}
	if w.loans[a.target] = append(w.loans[a.target], e.loans...); len(w.loans[a.target])%mostAccesses == 0 {
		w.loans[a.target] = slices.DeleteFunc(w.loans[a.target], func(l *loan) bool { return !l.pending })
	}
	if w.targets == nil && len(w.locks) == 0 {
		w.issued = &e.deed
	}
	if c.Operation == "put" && !w.overflowed {
		a.After = imageOfBuffer(c.Send.Block(0))
	} else if a.Writes {
		a.After = imageOf(a.memory, a.Runs)
	}
}

// complete ends the operations on one target or on allRanks: at the origin, and if remotely at the target too.
func (k *Checker) complete(w *window, target int, remotely bool) {
	for rank, loans := range w.loans {
		if target == allRanks || rank == target {
			k.giveBack(loans, true)
			delete(w.loans, rank)
		}
	}
	now := k.tick()
	for _, a := range w.log {
		if a.Done == 0 && (target == allRanks || a.target == target) && (remotely || a.reads) {
			a.Done = now
		}
	}
}

// enterSynchronization comes before any call on a window but a one-sided operation.
func (k *Checker) enterSynchronization(c *call.Record, w *window) {
	target := max(c.Target.Rank, allRanks)
	if c.Target.Rank < 0 && slices.Contains([]string{"win_flush", "win_flush_local", "win_unlock"}, c.Operation) {
		return // the null process
	}
	switch c.Operation {
	case "win_flush", "win_flush_all", "win_unlock", "win_unlock_all", "mpix_win_all_flush_all":
		k.complete(w, target, true)
	case "win_flush_local", "win_flush_local_all":
		k.complete(w, target, false)
	case "win_complete":
		k.complete(w, allRanks, false)
		k.sendEpoch(w)
	case "win_post":
		if k.checkRegions(c, w); w.origins == nil {
			k.takeSnapshot(w)
			w.posted = k.tick()
		}
	case "win_fence":
		if w.CheckFence(c.Assert) == nil {
			k.enterFence(c, w)
		}
	case "win_free":
		if w.CheckIdle() == nil {
			k.checkRegions(c, w)
			k.complete(w, allRanks, false)
			k.agree(c, w.Comm(), claim{Deed: k.deed(c.Name + " on " + w.label())})
			k.compareLogs(w.Comm(), []*window{w}, nil)
			k.setSnapshot(w, nil)
			delete(k.windows, w.Window)
			delete(k.ledgers, w.Comm().Context)
		}
	}
}

func (k *Checker) enterFence(c *call.Record, w *window) {
	// These two assertions must be given by all ranks or by none.
	const promises = rma.NoPrecede | rma.NoSucceed
	with := map[rma.Assert]string{rma.NoPrecede: " with MPI_MODE_NOPRECEDE", rma.NoSucceed: " with MPI_MODE_NOSUCCEED",
		promises: " with MPI_MODE_NOPRECEDE and MPI_MODE_NOSUCCEED"}[c.Assert&promises]
	deed := k.deed(c.Name + with + " on " + w.label())
	if c.Assert&rma.NoPrecede != 0 && w.issued != nil {
		k.report(diag.Error, "MPI_MODE_NOPRECEDE is false: the fence completes an operation", *w.issued, deed)
	}
	k.checkRegions(c, w)
	for _, loans := range w.loans {
		k.giveBack(loans, true)
	}
	clear(w.loans)
	w.issued = nil
	k.agree(c, w.Comm(), claim{Deed: deed, Assertions: with})
}

// leaveSynchronization follows such a call if it has succeeded. It reports whether the call may have
// ordered this rank against others: a shared lock or a flush does not.
func (k *Checker) leaveSynchronization(c *call.Record, w *window) (orders bool) {
	target := max(c.Target.Rank, allRanks)
	switch c.Operation {
	case "win_lock", "win_lock_all":
		if c.Target.Rank >= 0 || c.Operation == "win_lock_all" {
			w.locks[target] = c.Lock == rma.Exclusive
		}
		return c.Lock == rma.Exclusive
	case "win_unlock", "win_unlock_all":
		w.fenced = false // MPI_MODE_NOSTORE speaks of the time since the last synchronization of any kind
		if orders = w.locks[target]; c.Target.Rank >= 0 || c.Operation == "win_unlock_all" {
			delete(w.locks, target)
		}
		return orders
	case "win_start":
		w.targets, k.told = c.Group, k.tick()
	case "win_post":
		w.origins, w.noPut = c.Group, k.promise(c, w)
	case "win_wait", "win_test":
		if orders = w.origins != nil && !w.Exposed(); orders {
			k.receiveEpoch(w)
		}
		return orders
	case "win_fence":
		k.compareLogs(w.Comm(), []*window{w}, c)
		w.noPut, w.fenced = k.promise(c, w), true
	case "win_attach":
		k.addRegion(c, w, c.Region)
	case "win_detach":
		delete(w.regions, c.Region.Addr)
	}
	return slices.Contains([]string{"win_fence", "win_complete", "win_sync", "win_set_info", "mpix_win_all_flush_all"}, c.Operation)
}

func (k *Checker) promise(c *call.Record, w *window) *diag.Deed {
	if c.Assert&rma.NoPut == 0 {
		return nil
	}
	return new(k.deed(c.Name + " with MPI_MODE_NOPUT on " + w.label()))
}
