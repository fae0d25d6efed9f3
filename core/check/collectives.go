package check

import (
	"fmt"
	"slices"
	"strconv"

	"gompi/core/call"
	"gompi/core/comm"
	"gompi/core/op"
	"gompi/core/p2p"
	"gompi/core/tolerance"
	"gompi/diag"
)

// Each rank compares its call with its left neighbor's, which round the ring compares them all.
// The blocks of gathers, scatters and the like are compared by the two ranks that exchange them.

func (k *Checker) enterCollective(c *call.Record, e *Errand) {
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
	e.deed = k.deed(text + " on " + c.Comm.Label())
	if e.loans = k.loansOf(c, e.deed, e.deed); c.Form != call.Persistent {
		k.compareWithPending(e.loans)
	}
	own := claim{Deed: e.deed, Root: c.RootText(), Op: opText(c.Op)}
	if c.Operand.Type != nil && (c.Kind != call.ReduceScatter || !c.Comm.Inter()) {
		own = own.with(c.Operand)
	}
	if isEmpty(c) {
		l := k.ledgerOf(c.Comm)
		l.empties = empties{l.empties.Count + 1, e.deed}
	} else {
		k.agree(c, c.Comm, own)
	}
}

func opText(o *op.Op) string {
	switch {
	case o == nil:
		return ""
	case o.Predefined():
		return o.Name()
	case o.Commutative():
		return "a user's operation"
	}
	return "a user's noncommutative operation"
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
	inter    bool
	rank     int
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
		l = &ledger{context: on.Context, inter: on.Inter(), rank: on.Rank}
		for rank := range on.Peers.Size() {
			l.foreign = l.foreign || !k.inJob(&on.Channel, rank)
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
func (k *Checker) agree(c *call.Record, on *comm.Comm, own claim) {
	own.Function, own.Operation, own.Form = c.Name, c.Operation, int(c.Form)
	l := k.declare(on, own)
	if l.foreign {
		return
	}
	k.exchangeBlocks(c, l, own)
	if c.Form == call.Blocking {
		for w := k.memos.Endpoint.Progress.Waiter(); !k.compare(l); {
			w.Step()
		}
		if c.Window == nil {
			k.synchronize(on)
		} else {
			_ = on.Team.Barrier() // the call itself will meet whatever made this fail
		}
	}
}

// declare sends a claim about a collective call, and expects the one that it must agree with.
func (k *Checker) declare(on *comm.Comm, own claim) *ledger {
	l := k.ledgerOf(on)
	if l.foreign {
		return l
	}
	k.compare(l)
	l.calls++
	tag, n, source := l.calls%p2p.MaxTag, on.Peers.Size(), 0
	own.Empties, l.empties = l.empties, empties{}
	if !on.Inter() {
		k.post(&on.Channel, saltCall, own, (on.Rank+1)%n, tag)
		source = (on.Rank + n - 1) % n
	}
	for rank := 0; on.Inter() && on.Rank == 0 && rank < n; rank++ {
		k.post(&on.Channel, saltCall, own, rank, tag)
	}
	l.expected, k.behind[l] = append(l.expected, expectation{saltCall, source, tag, own}), true
	return l
}

func (k *Checker) exchangeBlocks(c *call.Record, l *ledger, own claim) {
	tag := l.calls % p2p.MaxTag
	for i := range c.Sends() {
		if b := c.Sent(i); b.Rank >= 0 {
			k.post(&c.Comm.Channel, saltBlock, own.about("sends %s to rank %d", b), b.Rank, tag)
		}
	}
	for i := range c.Receives() {
		if c.AmongNeighbors() && c.Comm.Topology.Cartesian {
			i ^= 1 // what a rank sends down comes from above, even if both neighbors are one rank
		}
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
		if l.inter && e.own.Root != "" {
			l.reconcile(theirs, e.own, e.source)
		}
		if theirs.Assertions != e.own.Assertions && theirs.Function == e.own.Function {
			k.report(diag.Error, "ranks disagree on an assertion that all or none must give", theirs.Deed, e.own.Deed)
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

// reconcile makes the claim of a rank in the other group equal to this rank's where the two differ by
// design. One group names the root's rank. In the other the root says MPI_ROOT, and the rest take no part.
func (l *ledger) reconcile(theirs *claim, own claim, source int) {
	fits := func(root string, rank int, named string) bool {
		_, err := strconv.Atoi(named)
		return err == nil && root == map[bool]string{true: "MPI_ROOT", false: "MPI_PROC_NULL"}[named == strconv.Itoa(rank)]
	}
	if theirs.Root == "MPI_PROC_NULL" || own.Root == "MPI_PROC_NULL" {
		theirs.Op, theirs.Bytes, theirs.Hash = own.Op, own.Bytes, own.Hash
	}
	if fits(own.Root, l.rank, theirs.Root) || fits(theirs.Root, source, own.Root) {
		theirs.Root = own.Root
	} else {
		theirs.Root = ""
	}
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
