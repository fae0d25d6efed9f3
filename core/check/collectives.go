package check

import (
	"fmt"
	"slices"

	"gompi/core/call"
	"gompi/core/comm"
	"gompi/core/op"
	"gompi/core/p2p"
	"gompi/core/tolerance"
	"gompi/diag"
)

// Each rank compares its call with its left neighbor's, which round the ring compares them all.
// The blocks of gathers, scatters and the like are compared by the two ranks that exchange them.

func (k *Checker) enterCollective(c *call.Record) {
	text := c.Name
	if c.Operand.Type != nil {
		text += " of " + amount(c.Operand)
		_, _ = c.Op.Bind(c.Operand.Type) // for the habits that it reports: a team binds only when the two change
	}
	if c.Op != nil {
		text += " by " + opText(c.Op)
	}
	if c.Rooted {
		text += " with root " + c.RootText()
	}
	if deed := k.deed(text + " on " + c.Comm.Label()); isEmpty(c) {
		l := k.ledgerOf(c.Comm)
		l.empties = empties{l.empties.Count + 1, deed}
	} else {
		k.agree(c, deed)
	}
}

func opText(o *op.Op) string {
	switch {
	case o == nil:
		return ""
	case o.Predefined():
		return o.Name()
	}
	return "a user's operation"
}

// isEmpty reports whether every rank knows that a collective has no data, so that it involves no other rank.
func isEmpty(c *call.Record) bool {
	if c.Reduces() {
		return c.Form.Skips(c.Comm, c.Operand.Size())
	}
	return slices.Contains([]string{"bcast", "gather", "scatter", "allgather", "allgatherv", "alltoall"}, c.Operation) &&
		c.Form.Skips(c.Comm, c.Send.Size()+c.Recv.Size())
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
// The ranks compare their counts at the next other one.
type empties struct {
	Count int
	Last  diag.Deed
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

// agree comes before a collective call. Before a blocking one it waits until all ranks have agreed,
// so that no data is harmed; the others are compared as the memos come.
func (k *Checker) agree(c *call.Record, deed diag.Deed) {
	on, l := c.Comm, k.ledgerOf(c.Comm)
	if l.foreign {
		return
	}
	l.calls++
	tag, n := l.calls%p2p.MaxTag, on.Peers.Size()
	own := claim{Deed: deed, Function: c.Name, Operation: c.Operation, Form: int(c.Form), Root: c.RootText(), Op: opText(c.Op), Empties: l.empties}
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
	if c.Kind != call.NeighborAllgather && c.Kind != call.NeighborAlltoall {
		k.exchangeBlocks(c, l, own, tag)
	}
	k.behind[l] = true
	if c.Form == call.Blocking {
		for w := k.memos.Endpoint.Progress.Waiter(); !k.compare(l); {
			w.Step()
		}
		_ = on.Team.Barrier() // the call itself will meet whatever made this fail
	}
}

func (k *Checker) exchangeBlocks(c *call.Record, l *ledger, own claim, tag int) {
	for i := range c.Sends() {
		if b := c.Sent(i); b.Rank >= 0 {
			k.post(c.Comm, saltBlock, own.about("sends %s to rank %d", b), b.Rank, tag)
		}
	}
	for i := range c.Receives() {
		if b := c.Received(i); b.Rank >= 0 {
			l.expected = append(l.expected, expectation{saltBlock, b.Rank, tag, own.about("expects %s from rank %d", b)})
		}
	}
}

func (c claim) about(format string, b call.Block) claim {
	c.Deed.Text += " " + fmt.Sprintf(format, amount(b.Buffer), b.Rank)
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
			k.tolerated(tolerance.SkippedCollective, theirs.Empties.Last)
		}
		if what := disagreement(*theirs, e.own); what != "" {
			k.report(diag.Fatal, "ranks disagree on "+what, theirs.Deed, e.own.Deed)
		} else {
			k.compareTypes(*theirs, e.own)
		}
	}
	delete(k.behind, l)
	return true
}

func disagreement(a, b claim) string {
	switch {
	case a.Operation != b.Operation || a.Form != b.Form: // each language has its own names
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
