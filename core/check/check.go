package check

import (
	"fmt"

	"gompi/core/comm"
	"gompi/core/datatype"
	"gompi/core/p2p"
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

// A Checker is one rank's.
type Checker struct {
	memos  p2p.Memos
	report func(diag.Finding)

	receives map[pattern][]*Receive // the posted ones whose memos have not been taken, oldest first
	posts    int
	lost     map[p2p.Context]bool // where it is no longer known which memo is whose

	ledgers map[p2p.Context]*ledger
	behind  map[*ledger]bool // those that expect a memo
}

// New returns a checker. report does not return from a fatal finding.
func New(messages *p2p.Endpoint, report func(diag.Finding)) *Checker {
	return &Checker{memos: p2p.Memos{Endpoint: messages}, report: report, receives: map[pattern][]*Receive{},
		lost: map[p2p.Context]bool{}, ledgers: map[p2p.Context]*ledger{}, behind: map[*ledger]bool{}}
}

// Tolerated reports a call that breaks a rule, and that goes on as it would with the program's own MPI.
func (k *Checker) Tolerated(h *tolerance.Habit, deed diag.Deed) {
	k.report(diag.Finding{Severity: diag.Warning, Text: "against the standard: " + h.Use, Deeds: []diag.Deed{deed}})
}

// A claim is what one rank says about its part in a transfer or a collective operation.
type claim struct {
	Deed               diag.Deed
	Function, Root, Op string
	Bytes              int
	Hash               datatype.Hash
	Empties            empties
}

func (c claim) with(b datatype.Buffer) claim {
	c.Bytes = b.Size()
	c.Hash, _ = b.Type.Hash(c.Bytes)
	return c
}

// Amount puts a buffer into words.
func Amount(b datatype.Buffer) string {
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
	f := diag.Finding{Severity: diag.Error, Deeds: []diag.Deed{sent.Deed, received.Deed}}
	raw, _ := datatype.Byte.Hash(sent.Bytes)
	switch a, b := sent.Hash, received.Hash; {
	case a.Exact == b.Exact || a.Packed || b.Packed:
		return
	case a.Storage == b.Storage:
		f.Severity, f.Text = diag.Warning, "the datatypes do not match, though they are stored alike here"
	case a.Exact == raw.Exact || b.Exact == raw.Exact:
		f.Severity, f.Text = diag.Warning, "MPI_BYTE matches only MPI_BYTE, though the bytes arrive unchanged here"
	default:
		f.Text = "the datatypes do not match"
	}
	k.report(f)
}
