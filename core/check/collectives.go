package check

import (
	"fmt"

	"gompi/core/comm"
	"gompi/core/datatype"
	"gompi/core/p2p"
	"gompi/core/tolerance"
	"gompi/diag"
)

// Each rank compares its call with its left neighbor's, which round the ring compares them all.
// The blocks of gathers, scatters and the like are compared by the two ranks that exchange them.

// A Collective is one rank's part in a collective operation.
type Collective struct {
	Deed               diag.Deed
	Function, Root, Op string
	Blocking           bool
	// Operand is the vector of a reduction, or has no type.
	Operand datatype.Buffer
	Out, In []Block
}

// A Block is data that goes to one rank, or comes from it.
type Block struct {
	Rank   int
	Buffer datatype.Buffer
}

// A ledger follows the collectives of one communicator.
type ledger struct {
	context  p2p.Context
	foreign  bool // some member is of another job
	calls    int
	empties  empties
	expected []expectation // in the order of the calls
}

// empties are the collectives without data that a rank has called since its last other one.
type empties struct {
	Count int
	Last  diag.Deed
}

// Skip comes before a collective call that involves no other rank, as it has no data. The ranks
// compare how many they have made at their next other one.
func (k *Checker) Skip(on *comm.Comm, deed diag.Deed) {
	l := k.ledgerOf(on)
	l.empties = empties{l.empties.Count + 1, deed}
}

type expectation struct {
	salt        uint64
	source, tag int
	own         claim
}

func (k *Checker) ledgerOf(on *comm.Comm) *ledger {
	l := k.ledgers[on.Context]
	if l == nil {
		l = &ledger{context: on.Context}
		for rank := range on.Peers.Size() {
			l.foreign = l.foreign || !k.inJob(on, rank)
		}
		for _, proc := range on.Group.All() {
			l.foreign = l.foreign || int(proc) >= k.memos.Endpoint.JobSize()
		}
		k.ledgers[on.Context] = l
	}
	return l
}

// Forget is called for a communicator that has been freed.
func (k *Checker) Forget(on *comm.Comm) { delete(k.ledgers, on.Context) }

// Agree comes before a collective call. Before a blocking one it waits until all ranks have agreed,
// so that no data is harmed; the others are compared as the memos come.
func (k *Checker) Agree(on *comm.Comm, c Collective) {
	l := k.ledgerOf(on)
	if l.foreign {
		return
	}
	l.calls++
	tag, n := l.calls%p2p.MaxTag, on.Peers.Size()
	own := claim{Deed: c.Deed, Function: c.Function, Root: c.Root, Op: c.Op, Empties: l.empties}
	l.empties = empties{}
	if on.Inter() { // the two sides' roots and counts differ by design
		own.Root, own.Op = "", ""
		for rank := 0; rank < n && on.Rank == 0; rank++ {
			k.post(on, saltCall, own, rank, tag)
		}
		l.expected = append(l.expected, expectation{saltCall, 0, tag, own})
	} else {
		if c.Operand.Type != nil {
			own = own.with(c.Operand)
		}
		k.post(on, saltCall, own, (on.Rank+1)%n, tag)
		l.expected = append(l.expected, expectation{saltCall, (on.Rank + n - 1) % n, tag, own})
	}
	for _, b := range c.Out {
		k.post(on, saltBlock, own.about("sends %s to rank %d", b), b.Rank, tag)
	}
	for _, b := range c.In {
		l.expected = append(l.expected, expectation{saltBlock, b.Rank, tag, own.about("expects %s from rank %d", b)})
	}
	k.behind[l] = true
	if c.Blocking {
		for w := k.memos.Endpoint.Progress.Waiter(); !k.compare(l); {
			w.Step()
		}
		_ = on.Team.Barrier() // the call itself will meet whatever made this fail
	}
}

func (c claim) about(format string, b Block) claim {
	c.Deed.Text += " " + fmt.Sprintf(format, Amount(b.Buffer), b.Rank)
	return c.with(b.Buffer)
}

// CatchUp compares the nonblocking collectives whose memos have come.
func (k *Checker) CatchUp() {
	for l := range k.behind {
		k.compare(l)
	}
}

// compare reports whether every expected memo has come.
func (k *Checker) compare(l *ledger) bool {
	for len(l.expected) > 0 {
		e := l.expected[0]
		theirs := k.take(l.context, e.salt, e.source, e.tag)
		if theirs == nil {
			return false
		}
		l.expected = l.expected[1:]
		if e.salt == saltCall && theirs.Empties.Count > e.own.Empties.Count {
			k.Tolerated(tolerance.SkippedCollective, theirs.Empties.Last)
		}
		if what := disagreement(*theirs, e.own); what != "" {
			k.report(diag.Finding{Severity: diag.Fatal, Text: "ranks disagree on " + what, Deeds: []diag.Deed{theirs.Deed, e.own.Deed}})
		} else {
			k.compareTypes(*theirs, e.own)
		}
	}
	delete(k.behind, l)
	return true
}

func disagreement(a, b claim) string {
	switch {
	case a.Function != b.Function:
		return "which collective comes next"
	case a.Root != b.Root:
		return "the root of " + a.Function
	case a.Op != b.Op:
		return "the operation of " + a.Function
	case a.Bytes != b.Bytes:
		return "the size of the data in " + a.Function
	}
	return ""
}
