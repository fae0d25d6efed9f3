package check

import (
	"fmt"

	"gompi/core/call"
	"gompi/core/comm"
	"gompi/core/datatype"
	"gompi/core/p2p"
	"gompi/core/session"
	"gompi/core/tolerance"
	"gompi/diag"
)

// The salts of the memos' contexts, far above those of a communicator's children.
const (
	saltSend = 1<<63 + iota
	saltVoid
	saltCall
	saltBlock
)

// A Host is the binding through which the program calls MPI. See observe.Host.
type Host interface {
	Function() string
	Site() diag.Site
	Holds(object any) bool
}

// A Checker is one rank's.
type Checker struct {
	rank     *session.Rank
	host     Host
	memos    p2p.Memos
	show     func(*diag.Finding)
	reported map[string]bool // by the findings' identities

	requests map[int]*Errand // by ID
	probed   map[*p2p.Message]*receive
	made     map[any]creation
	events   int // counts receives, requests and objects, to keep their order

	receives map[pattern][]*receive // the posted ones whose memos have not been taken, oldest first
	lost     map[p2p.Context]bool   // where it is no longer known which memo is whose

	ledgers map[p2p.Context]*ledger
	behind  map[*ledger]bool // those that expect a memo
}

// New returns a checker. show does not return from a fatal finding.
func New(rank *session.Rank, host Host, show func(*diag.Finding)) *Checker {
	k := &Checker{rank: rank, host: host, memos: p2p.Memos{Endpoint: rank.Messages}, show: show, reported: map[string]bool{},
		requests: map[int]*Errand{}, probed: map[*p2p.Message]*receive{}, made: map[any]creation{},
		receives: map[pattern][]*receive{}, lost: map[p2p.Context]bool{}, ledgers: map[p2p.Context]*ledger{}, behind: map[*ledger]bool{}}
	tolerance.Observer = func(h *tolerance.Habit) { k.tolerated(h, k.deed(host.Function())) }
	return k
}

// Enter checks a call that is about to run, and returns what Leave must be given.
func (k *Checker) Enter(c *call.Record) *Errand {
	c.Unbuffered = c.Operation == "send"
	switch {
	case c.Refused:
	case c.Kind == call.PointToPoint:
		return k.enterTransfer(c)
	case c.Kind == call.OnRequests:
		k.enterRequests(c)
	case c.Collective():
		k.enterCollective(c)
	}
	return nil
}

// Leave checks a call that has run.
func (k *Checker) Leave(c *call.Record, e *Errand) {
	switch {
	case e != nil:
		k.leaveTransfer(c, e)
	case c.Kind == call.OnRequests:
		k.leaveRequests(c)
	case c.Operation == "mprobe" && c.Matched.Named():
		k.probe(c)
	}
	if c.Err == nil {
		k.noteResults(c, e)
	}
	if !k.rank.Active() {
		k.reportRequests()
	}
}

// Finalize is a collective part of MPI_Finalize, which reports the messages and objects that are left.
func (k *Checker) Finalize() {
	for w := k.rank.Messages.Progress.Waiter(); !k.rank.Messages.Drained(); {
		w.Step()
	}
	k.agree(&call.Record{Function: call.Describe("MPI_Finalize"), Comm: k.rank.Comms.World}, k.deed("MPI_Finalize"))
	if !k.rank.HadSession() { // whose objects and messages may outlive this
		k.reportUnreceived()
		k.reportObjects()
	}
	k.CatchUp()
}

// report shows a finding, unless one like it has been shown.
func (k *Checker) report(severity diag.Severity, text string, deeds ...diag.Deed) {
	f := &diag.Finding{Severity: severity, Text: text, Deeds: deeds}
	if identity := f.Identity(); !k.reported[identity] {
		k.reported[identity] = true
		k.show(f)
	}
}

// deed describes the current call.
func (k *Checker) deed(text string) diag.Deed {
	return diag.Deed{Rank: k.rank.Comms.World.Rank, Text: text, Site: k.host.Site()}
}

// tolerated reports a call that breaks a rule, and that goes on as it would with the program's own MPI.
func (k *Checker) tolerated(h *tolerance.Habit, deed diag.Deed) {
	k.report(diag.Warning, "against the standard: "+h.Use, deed)
}

// A claim is what one rank says about its part in a transfer or a collective operation.
type claim struct {
	Deed               diag.Deed
	Function, Root, Op string
	Operation          string
	Form               int
	Bytes              int
	Hash               datatype.Hash
	Empties            empties
}

func (c claim) with(b datatype.Buffer) claim {
	c.Bytes = b.Size()
	c.Hash, _ = b.Type.Hash(c.Bytes)
	return c
}

// amount puts a buffer into words.
func amount(b datatype.Buffer) string {
	if b.Type.Predefined() {
		return fmt.Sprintf("%d %s", b.Count, b.Type.Label())
	}
	return fmt.Sprintf("%d of %s (%s)", b.Count, b.Type.Label(), diag.Count(b.Size(), "byte"))
}

func (k *Checker) post(on *comm.Comm, salt uint64, c claim, dest, tag int) {
	k.memos.Post(&p2p.Channel{Context: on.Context.Derive(salt), Rank: on.Rank, Peers: on.Peers}, diag.Encode(&c), dest, tag)
}

// take returns nil if the memo has not come.
func (k *Checker) take(context p2p.Context, salt uint64, source, tag int) *claim {
	c, _ := diag.Decode[claim](k.memos.Take(context.Derive(salt), source, tag))
	return c
}

// inJob reports whether a peer is sure to be checking too.
func (k *Checker) inJob(on *comm.Comm, rank int) bool {
	return int(on.Peers.Proc(rank)) < k.memos.Endpoint.JobSize()
}

// compareTypes judges two claims to the same number of bytes.
func (k *Checker) compareTypes(sent, received claim) {
	raw, _ := datatype.Byte.Hash(sent.Bytes)
	switch a, b := sent.Hash, received.Hash; {
	case a.Exact == b.Exact || a.Packed || b.Packed:
	case a.Storage == b.Storage:
		k.report(diag.Warning, "the datatypes do not match, though they are stored alike here", sent.Deed, received.Deed)
	case a.Exact == raw.Exact || b.Exact == raw.Exact:
		k.report(diag.Warning, "MPI_BYTE matches only MPI_BYTE, though the bytes arrive unchanged here", sent.Deed, received.Deed)
	default:
		k.report(diag.Error, "the datatypes do not match", sent.Deed, received.Deed)
	}
}
