package check

import (
	"fmt"
	"slices"
	"strings"

	"gompi/core/call"
	"gompi/core/comm"
	"gompi/core/datatype"
	"gompi/core/p2p"
	"gompi/core/rma"
	"gompi/core/session"
	"gompi/core/tolerance"
	"gompi/diag"
	"gompi/internal/door"
)

// The salts of the memos' contexts, far above those of a communicator's children.
const (
	saltSend = 1<<63 + iota
	saltVoid
	saltCall
	saltBlock
	saltPartitioned
	saltLog
	saltEpoch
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
	memory   Memory // nil if the host has none
	memos    p2p.Memos
	tell     func(diag.Report)
	reported map[string]bool // by the findings' identities

	events      int // see tick
	heard, told int // the last events at which the rank may have learnt of another's progress, and shown its own
	open        int // calls under way
	mainThread  int
	inside      visit

	requests map[int]*Errand // by ID
	probed   map[*p2p.Message]*receive
	made     map[any]creation

	pending []*loan // by address
	quiet   []*loan // see sealUntilNextCall
	stack   run     // has all of the main thread's stack, and nothing else that is mapped
	uses    map[use]bool
	usesAt  map[diag.Site]int

	receives map[pattern][]*receive // the posted ones whose memos have not been taken, oldest first
	lost     map[p2p.Context]bool   // where it is no longer known which memo is whose

	ledgers map[p2p.Context]*ledger
	behind  map[*ledger]bool // those that expect a memo

	windows   map[*rma.Window]*window
	renewed   []*window // those whose interval the current call has begun
	snapshots int       // the bytes in all their snapshots
	comparing int       // threads in compareLogs
}

// New returns a checker, on the thread that initializes MPI. tell does not return from a fatal finding.
func New(rank *session.Rank, host Host, tell func(diag.Report)) *Checker {
	k := &Checker{rank: rank, host: host, memos: p2p.Memos{Endpoint: rank.Messages}, tell: tell, reported: map[string]bool{},
		mainThread: door.ThreadID(), requests: map[int]*Errand{}, probed: map[*p2p.Message]*receive{}, made: map[any]creation{},
		uses: map[use]bool{}, usesAt: map[diag.Site]int{}, receives: map[pattern][]*receive{}, lost: map[p2p.Context]bool{},
		ledgers: map[p2p.Context]*ledger{}, behind: map[*ledger]bool{}, windows: map[*rma.Window]*window{}}
	if k.memory, _ = host.(Memory); k.memory != nil {
		const room = 64 << 20 // Linux maps nothing else within 128 MiB of the top of the stack
		k.stack = run{k.memory.StackPointer() - room, k.memory.StackPointer() + room}
	}
	tell(diag.Report{Joined: new(k.deed(""))})
	tolerance.Observer = func(h *tolerance.Habit) { k.tolerated(h, k.deed(host.Function())) }
	return k
}

// tick returns the number of a new event. The numbers give the order of things within the rank.
func (k *Checker) tick() int {
	k.events++
	return k.events
}

// Enter checks a call that is about to run, and returns what Leave must be given.
func (k *Checker) Enter(c *call.Record) *Errand {
	e, w := new(Errand), k.windows[c.Window]
	c.Unbuffered = c.Operation == "send" && !k.rank.Settings.CheckBuffering
	k.open++
	k.unsealQuiet()
	if k.boundByThreadLevel(c) {
		e.onLeave = k.enterThread(c)
	}
	switch {
	case c.File != nil:
		k.enterFile(c, e)
	case c.Refused:
	case c.Kind == call.OnRequests:
		k.enterRequests(c)
	case c.Collective():
		k.enterCollective(c, e)
	case w != nil && c.Kind == call.OneSided:
		k.enterAccess(c, w, e)
	case w != nil:
		k.enterSynchronization(c, w)
	case c.Send.N+c.Recv.N == 0:
	case c.Kind == call.PointToPoint || c.Kind == call.Partitioned:
		k.enterTransfer(c, e)
	default: // a local call such as MPI_Pack
		deed := k.deed(c.Name)
		k.compareWithPending(k.loansOf(c, deed, deed))
	}
	return e
}

// Leave checks a call that has run.
func (k *Checker) Leave(c *call.Record, e *Errand) {
	_, madeComm := c.Made.(*comm.Comm)
	communicates := c.Kind != call.Other || c.File != nil || c.Window != nil || madeComm || len(c.Requests) > 0 ||
		strings.HasPrefix(c.Operation, "mpix_")
	switch w := k.windows[c.Window]; {
	case c.Kind == call.PointToPoint || c.Kind == call.Partitioned:
		k.leaveTransfer(c, e)
	case c.Kind == call.OnRequests:
		k.leaveRequests(c)
	case w != nil && c.Kind == call.OneSided:
		communicates = false
		k.leaveAccess(c, w, e)
	case w != nil && c.Err == nil:
		communicates = k.leaveSynchronization(c, w)
	}
	if c.Err == nil {
		k.noteResults(c, e)
	}
	if communicates {
		k.heard = k.tick()
		k.told = k.heard
	}
	for _, w := range k.renewed { // the call that has begun an interval is no part of it
		w.since = k.events
	}
	if k.open, k.renewed = k.open-1, nil; e.onLeave != nil {
		e.onLeave()
	}
	if !k.rank.Active() {
		k.reportLeft()
	}
}

// Finalize is a collective part of MPI_Finalize, which reports the messages and objects that are left.
func (k *Checker) Finalize() {
	for w := k.rank.Messages.Progress.Waiter(); !k.rank.Messages.Drained(); {
		w.Step()
	}
	k.agree(&call.Record{Function: call.Describe("MPI_Finalize")}, k.rank.Comms.World, claim{Deed: k.deed("MPI_Finalize")})
	if !k.rank.HadSession() { // whose objects and messages may outlive this
		k.rank.Messages.Settle(0)
		k.reportUnreceived()
		k.reportObjects()
	}
	k.CatchUp()
}

// report shows a finding, unless one like it has been shown.
func (k *Checker) report(severity diag.Severity, text string, deeds ...diag.Deed) {
	f := &diag.Finding{Severity: severity, Text: text, Deeds: slices.DeleteFunc(deeds, func(d diag.Deed) bool { return d.Text == "" })}
	if identity := f.Identity(); !k.reported[identity] {
		k.reported[identity] = true
		k.tell(diag.Report{Finding: f})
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
	Assertions         string
	Bytes              int
	Hash               datatype.Hash
	Empties            empties
}

func (c claim) with(b datatype.Buffer) claim { return c.upTo(b, b.Size()) }

// upTo makes the claim about the first size bytes of a buffer. If those end within an element, it matches nothing.
func (c claim) upTo(b datatype.Buffer, size int) claim {
	var whole bool
	if c.Hash, whole = b.Type.Hash(size); !whole {
		c.Hash.Exact, c.Hash.Storage = 0, 0
	}
	c.Bytes = size
	return c
}

// amount puts a buffer into words.
func amount(b datatype.Buffer) string {
	if b.Type.Predefined() {
		return fmt.Sprintf("%d %s", b.Count, b.Type.Label())
	}
	return fmt.Sprintf("%d of %s (%s)", b.Count, b.Type.Label(), diag.Count(b.Size(), "byte"))
}

// channelOf returns the channel of one kind of memo about a communicator.
func channelOf(on *comm.Comm, salt uint64) *p2p.Channel { return derive(&on.Channel, salt) }

func derive(on *p2p.Channel, salt uint64) *p2p.Channel {
	return &p2p.Channel{Context: on.Context.Derive(salt), Rank: on.Rank, Peers: on.Peers}
}

func (k *Checker) post(on *p2p.Channel, salt uint64, c claim, dest, tag int) {
	k.memos.Post(derive(on, salt), diag.Encode(&c), dest, tag)
}

// take returns nil if the memo has not come.
func (k *Checker) take(context p2p.Context, salt uint64, source, tag int) *claim {
	c, _ := diag.Decode[claim](k.memos.Take(context.Derive(salt), source, tag))
	return c
}

// inJob reports whether a peer is sure to be checking too.
func (k *Checker) inJob(on *p2p.Channel, rank int) bool {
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
