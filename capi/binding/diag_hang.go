package binding

import (
	"cmp"
	"fmt"
	"slices"

	"gompi/core/comm"
	"gompi/core/file"
	"gompi/core/group"
	"gompi/core/p2p"
	"gompi/core/request"
	"gompi/core/rma"
	"gompi/diag"
	"gompi/internal/door"
)

// A report shows this many of a call's requests, and looks at this many of a rank's messages.
const (
	mostOperations = 4
	mostHeld       = 32
)

// witness implements watch.Witness.
type witness struct{}

func (witness) Call() (diag.Call, bool) {
	f := door.Current()
	if f.Function() >= len(functions) {
		return diag.Call{}, false
	}
	c := callOf(f)
	d := diag.Call{Function: functionName(f), Site: callSite(), Own: true}
	if i := c.find("in", "root"); i >= 0 {
		d.Detail = " with root " + rootText(c.Args[i])
	}
	on, w, fh := c.comm(), objectAt(c, &windows, "win"), objectAt(c, &files, "file")
	switch {
	case c.chapter == "request":
		d.Own, d.Operations = false, awaitedRequests(c)
	case c.chapter == "p2p" && on != nil:
		d.Operations = awaitedMessages(c, on)
	case on != nil:
		d.Operations = []diag.Operation{jointOn(on)}
	case w != nil:
		d.Operations = []diag.Operation{awaitedInWindow(c, w, &d.Detail)}
	case fh != nil:
		d.Operations = []diag.Operation{jointAmong(fh.Group(), "a file")}
	case c.operation == "finalize":
		d.Operations = []diag.Operation{{Kind: diag.Joint}}
	}
	if d.More = max(len(d.Operations)-mostOperations, 0); d.More > 0 {
		d.Operations = d.Operations[:mostOperations]
	}
	return d, true
}

func awaitedMessages(c call, on *comm.Comm) (operations []diag.Operation) {
	dest, sendTag, sends := c.envelope("dest", on)
	source, tag, receives := c.envelope("source", on)
	if sends && receives { // mostly, the send has gone
		receives = process.Messages.Awaits(on.Context, source, tag)
		sends = !receives
	}
	if sends {
		operations = append(operations, transferOn(on, diag.Send, dest, sendTag))
	}
	if receives {
		operations = append(operations, transferOn(on, diag.Receive, source, tag))
	}
	return operations
}

func awaitedRequests(c call) (operations []diag.Operation) {
	for _, handle := range c.requestHandles() {
		if r := requests.find(handle); r != nil && r.Pending() {
			operations = append(operations, operationsOf(r)...)
		}
	}
	return operations
}

func operationsOf(r *request.Request) (operations []diag.Operation) {
	switch owner := r.Owner.(type) {
	case *comm.Comm:
		for _, s := range p2p.Summarize(r) {
			if s.Sending {
				operations = append(operations, transferOn(owner, diag.Send, owner.Peers.Rank(s.Peer), s.Tag))
			} else {
				operations = append(operations, transferOn(owner, diag.Receive, s.Source, s.Tag))
			}
		}
		if _, ok := r.Operation().(*p2p.Partitioned); ok {
			return []diag.Operation{{Name: "a partitioned transfer", Envelope: diag.Envelope{Comm: owner.Label()}}}
		}
		if operations == nil {
			return []diag.Operation{jointOn(owner)}
		}
		return operations
	case *rma.Window:
		return []diag.Operation{{Name: "a one-sided operation"}}
	case *file.File:
		return []diag.Operation{{Name: "an access to a file"}}
	}
	if _, ok := r.Operation().(*request.Generalized); ok {
		return []diag.Operation{{Name: "a generalized request"}}
	}
	return []diag.Operation{{Name: "a request"}}
}

func awaitedInWindow(c call, w *rma.Window, detail *string) diag.Operation {
	o := jointAmong(w.Group(), cmp.Or(w.Name, "a window"))
	if i := c.find("in", "target"); i >= 0 {
		*detail = fmt.Sprintf(" at rank %d", c.Args[i])
	}
	if c.operation != "win_fence" && c.operation != "win_free" {
		o.Kind = diag.Local
	}
	return o
}

func envelopeOn(c *comm.Comm, peer, tag int) diag.Envelope {
	return diag.Envelope{Comm: c.Label(), Context: uint64(c.Context), Rank: c.Rank, Size: c.Peers.Size(),
		Peer: max(peer, diag.Any), Tag: max(tag, diag.Any), WorldPeer: worldRank(c.Peers, peer)}
}

func transferOn(c *comm.Comm, kind diag.Kind, peer, tag int) diag.Operation {
	o := diag.Operation{Kind: kind, Envelope: envelopeOn(c, peer, tag)}
	if peer == request.AnySource {
		o.Members = worldRanks(c.Peers)
	}
	return o
}

func jointOn(c *comm.Comm) diag.Operation {
	o := jointAmong(c.Peers, c.Label())
	if o.Context = uint64(c.Context); c.Inter() {
		o.Members = slices.Concat(o.Members, worldRanks(c.Group))
	}
	return o
}

func jointAmong(g *group.Group, object string) diag.Operation {
	return diag.Operation{Kind: diag.Joint, Name: "a collective operation", Envelope: diag.Envelope{Comm: object}, Members: worldRanks(g)}
}

// worldRanks returns nil for a group as large as the job.
func worldRanks(g *group.Group) (ranks []int) {
	for rank := 0; rank < g.Size() && g.Size() != process.Messages.JobSize(); rank++ {
		ranks = append(ranks, worldRank(g, rank))
	}
	return ranks
}

func (witness) Statement() (s diag.Statement) {
	s.Unbuffered, s.Overfull = process.Settings.Check, process.Messages.Overfull()
	for m := range process.Messages.Held() {
		// The library's own messages have other contexts.
		if c := process.Comms.With(m.Context); c != nil {
			held := envelopeOn(c, m.Source, m.Tag)
			held.Bytes = m.Bytes
			if s.Held = append(s.Held, held); len(s.Held) == mostHeld {
				break
			}
		}
	}
	return s
}

func (witness) Idle() {
	for _, idle := range whenIdle {
		idle()
	}
}

func (witness) Deadlocked(snapshot *diag.Snapshot) {
	if tellLauncher(diag.Report{Deadlock: snapshot}) {
		return
	}
	printLines(append([]string{snapshot.DeadlockHeadline()}, snapshot.Lines(diag.Plain)...))
	if !snapshot.InDoubt {
		door.Abort(diag.StatusDeadlock, "ending the job for its deadlock")
	}
}
