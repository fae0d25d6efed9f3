package check

import (
	"cmp"
	"hash/maphash"
	"slices"

	"gompi/core/call"
	"gompi/core/datatype"
	"gompi/core/p2p"
	"gompi/diag"
	"gompi/internal/door"
	"gompi/internal/mem"
)

// The program lends MPI a buffer from the call that starts an operation until the call that completes
// it. Meanwhile it must not change or free the buffer, and no other operation may conflict with it.

const (
	// mostRuns bounds how much of a scattered buffer is compared with others.
	mostRuns = 1 << 12
	// nearestLoans is how many pending buffers on each side a new one is compared with.
	nearestLoans = 16
	// largestQuiet is the size up to which no other process writes into a receive buffer directly.
	largestQuiet = 4 << 10
)

// A loan is a buffer of one operation.
type loan struct {
	buffer    datatype.Buffer
	writes    bool
	ofMessage bool // of a point-to-point operation
	deed      diag.Deed
	span      run
	runs      []run // sorted; filled when first needed

	lease       lease
	pending     bool
	sealed      bool // the data must keep their fingerprint
	fingerprint uint64
}

// A run is a range of addresses, or of offsets in a window.
type run struct{ Start, End int }

func (a run) overlaps(b run) bool { return a.Start < b.End && b.Start < a.End }

func spanOf(b datatype.Buffer) run {
	low, length := b.Type.Span(b.Count)
	return run{int(b.Addr) + low, int(b.Addr) + low + length}
}

// runsOf returns the runs of a buffer's first size bytes in order. It stops at mostRuns, and then reports false.
func runsOf(b datatype.Buffer, size int) (runs []run, whole bool) {
	var cursor datatype.Cursor
	for cursor.Reset(b); size > 0 && len(runs) < mostRuns; {
		addr, n := cursor.Next(size)
		runs, size = append(runs, run{int(addr), int(addr) + n}), size-n
	}
	return runs, size == 0
}

func (l *loan) sortedRuns() []run {
	if l.runs == nil {
		l.runs, _ = runsOf(l.buffer, l.buffer.Size())
		slices.SortFunc(l.runs, func(a, b run) int { return cmp.Compare(a.Start, b.Start) })
	}
	return l.runs
}

func (l *loan) overlaps(other *loan) bool {
	if !l.span.overlaps(other.span) {
		return false
	}
	for a, b := l.sortedRuns(), other.sortedRuns(); len(a) > 0 && len(b) > 0; {
		switch {
		case a[0].overlaps(b[0]):
			return true
		case a[0].End <= b[0].Start:
			a = a[1:]
		default:
			b = b[1:]
		}
	}
	return false
}

func (l *loan) overlapsItself() bool {
	if l.buffer.Type.Ascending(l.buffer.Count) {
		return false
	}
	runs := l.sortedRuns()
	for i := 1; i < len(runs); i++ {
		if runs[i].Start < runs[i-1].End {
			return true
		}
	}
	return false
}

// loansOf returns the buffers that a call reads and writes, once it has checked each by itself.
func (k *Checker) loansOf(c *call.Record, reading, writing diag.Deed) (loans []*loan) {
	reads, writes := usesBuffers(c)
	add := func(b datatype.Buffer, writes bool, deed diag.Deed) {
		if b.Size() > 0 {
			l := &loan{buffer: b, writes: writes, ofMessage: c.Kind == call.PointToPoint, deed: deed, span: spanOf(b)}
			if loans = append(loans, l); writes && l.overlapsItself() {
				k.report(diag.Error, "the datatype has a receive write some bytes twice", deed)
			}
			k.checkBounds(l)
		}
	}
	if reads {
		for _, b := range blocksOf(c, &c.Send, c.Sent) {
			add(b, false, reading)
		}
	}
	if writes {
		for _, b := range blocksOf(c, &c.Recv, c.Received) {
			add(b, true, writing)
		}
	}
	if c.Compare != 0 && writes {
		add(datatype.Buffer{Addr: c.Compare, Count: 1, Type: c.Target.Type}, false, reading)
	}
	k.compareOwn(loans, c.Kind != call.PointToPoint && c.Kind != call.OneSided && c.Send.Addr == c.Recv.Addr)
	return loans
}

// usesBuffers reports whether a call touches its send buffer and its receive buffer.
func usesBuffers(c *call.Record) (reads, writes bool) {
	switch {
	case c.Operation == "mrecv":
		return false, c.Message != nil && c.Message != p2p.FromProcNull
	case c.Kind == call.PointToPoint || c.Kind == call.Partitioned:
		return c.To.Named() && (c.Operation != "sendrecv_replace" || !c.From.Named()), c.From.Named()
	case c.Kind == call.OneSided:
		return c.Target.Rank >= 0, c.Target.Rank >= 0
	}
	return true, c.Operation != "exscan" || c.Comm.Rank > 0 || c.Send.InPlace
}

// blocksOf returns equal blocks as one buffer, and leaves out those of missing neighbors.
func blocksOf(c *call.Record, b *call.Buffers, withPeer func(int) call.Block) (blocks []datatype.Buffer) {
	neighbors := c.Kind == call.NeighborAlltoall || c.Kind == call.NeighborAllgather && b == &c.Recv
	if b.N > 0 && b.Counts.Len() == 0 && !neighbors {
		return []datatype.Buffer{{Addr: b.Addr, Count: b.N * b.Count, Type: b.Type}}
	}
	for i := range b.N {
		if !neighbors || withPeer(i).Rank >= 0 {
			blocks = append(blocks, b.Block(i))
		}
	}
	return blocks
}

func byAddress(a, b *loan) int { return cmp.Compare(a.span.Start, b.span.Start) }

// compareOwn compares the buffers of one call with each other. A collective that is given one buffer for both is
// aliased, which the call itself refuses or reports.
func (k *Checker) compareOwn(loans []*loan, aliased bool) {
	slices.SortFunc(loans, byAddress)
	for i, a := range loans {
		for _, b := range loans[i+1 : min(i+1+nearestLoans, len(loans))] {
			switch {
			case !a.writes && !b.writes || !a.overlaps(b):
			case a.writes && b.writes:
				k.report(diag.Warning, "the blocks that a call receives overlap", a.deed)
			case aliased:
			case a.writes:
				k.report(diag.Warning, "the send and receive buffers of a call overlap", a.deed)
			default:
				k.report(diag.Warning, "the send and receive buffers of a call overlap", b.deed)
			}
		}
	}
}

// compareWithPending compares the buffers of an operation that begins with those of the pending ones.
func (k *Checker) compareWithPending(loans []*loan) {
	for _, l := range loans {
		at, _ := slices.BinarySearchFunc(k.pending, l, byAddress)
		for _, other := range k.pending[max(at-nearestLoans, 0):min(at+nearestLoans, len(k.pending))] {
			switch {
			case !l.writes && !other.writes || !l.overlaps(other):
				continue
			case l.reuses(other):
				k.report(diag.Warning, "an operation reuses the buffer of a pending one, so its contents are undefined", other.deed, l.deed)
			case l.writes && other.writes:
				k.report(diag.Error, "two operations write to the same memory at once", other.deed, l.deed)
			case l.writes:
				k.report(diag.Error, "an operation writes to memory that a pending one reads", other.deed, l.deed)
			default:
				k.report(diag.Error, "an operation reads memory that a pending one writes", other.deed, l.deed)
			}
			other.sealed = false // a change is now explained
		}
	}
}

// reuses reports whether two messages have just the same buffer, or a get repeats itself. Programs do that
// with data that they do not look at, and to receive the reply to what they are about to send.
func (l *loan) reuses(other *loan) bool {
	return l.span == other.span && (l.ofMessage && other.ofMessage || l.deed == other.deed)
}

// lend makes buffers pending, once the call that starts their operation has succeeded.
func (k *Checker) lend(loans []*loan) {
	for _, l := range loans {
		at, _ := slices.BinarySearchFunc(k.pending, l.span.Start+1, func(l *loan, start int) int { return cmp.Compare(l.span.Start, start) })
		k.pending = slices.Insert(k.pending, at, l)
		l.pending, l.sealed, l.lease = true, false, k.leaseAt(l.span.Start, l.deed)
		if !l.writes && !slices.ContainsFunc(loans, func(own *loan) bool { return own.writes && own.span.overlaps(l.span) }) {
			l.seal()
		}
	}
}

// sealUntilNextCall seals the short receive buffers among some. Only this rank's own calls write to
// those, unless it has other threads, so any change before its next call is the program's.
func (k *Checker) sealUntilNextCall(loans []*loan) {
	for _, l := range loans {
		if l.writes && l.buffer.Size() <= largestQuiet && !door.Shared() {
			l.seal()
			k.quiet = append(k.quiet, l)
		}
	}
}

// unsealQuiet comes at the start of each call.
func (k *Checker) unsealQuiet() {
	for _, l := range k.quiet {
		if !door.Shared() && k.lapse(l.lease) == "" {
			k.verify(l)
		}
		l.sealed = false
	}
	k.quiet = k.quiet[:0]
}

// giveBack ends the loans that are pending. If their operation has completed, they must be intact.
func (k *Checker) giveBack(loans []*loan, completed bool) {
	for _, l := range loans {
		if !l.pending {
			continue
		}
		at, _ := slices.BinarySearchFunc(k.pending, l, byAddress)
		at += slices.Index(k.pending[at:], l)
		k.pending, l.pending = slices.Delete(k.pending, at, at+1), false
		if !completed {
			continue
		}
		if how := k.lapse(l.lease); how != "" {
			k.report(diag.Error, "a buffer "+how+" before its operation was complete", l.deed)
		} else {
			k.verify(l)
		}
	}
}

func (l *loan) seal() {
	if l.sealed = l.readable(); l.sealed {
		l.fingerprint = fingerprint(l.buffer)
	}
}

// readable reports whether both ends of the buffer are mapped. A wrong count is the call's to crash on.
func (l *loan) readable() bool { return isMapped(l.span.Start) && isMapped(l.span.End-1) }

func (k *Checker) verify(l *loan) {
	switch {
	case !l.sealed || !l.readable() || fingerprint(l.buffer) == l.fingerprint:
	case l.writes:
		k.report(diag.Error, "the program wrote to a receive buffer before its operation was complete", l.deed)
	default:
		k.report(diag.Error, "a send buffer changed before its operation was complete", l.deed)
	}
}

var (
	seed = maphash.MakeSeed()
	// chunk is not on a stack, which may move.
	chunk = new([4096]byte)
)

// fingerprint returns a hash of a buffer's data, to tell whether it has changed.
func fingerprint(b datatype.Buffer) uint64 {
	if data, contiguous := b.Contiguous(); contiguous {
		return maphash.Bytes(seed, mem.Bytes(data, b.Size()))
	}
	var hash maphash.Hash
	var cursor datatype.Cursor
	hash.SetSeed(seed)
	cursor.Reset(b)
	for left := b.Size(); left > 0; left -= len(chunk) {
		n := min(left, len(chunk))
		cursor.Pack(mem.Of(chunk), n)
		_, _ = hash.Write(chunk[:n]) // it never fails
	}
	return hash.Sum64()
}
