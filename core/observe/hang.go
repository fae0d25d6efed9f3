package observe

import (
	"cmp"
	"fmt"
	"slices"

	"gompi/core/call"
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
type witness struct{ *Observers }

func (w witness) Call() (diag.Call, bool) {
	c := new(call.Record)
	if !w.host.Current(c) {
		return diag.Call{}, false
	}
	d := diag.Call{Function: c.Name, Site: w.host.Site(), Own: c.Kind != call.OnRequests}
	if c.Rooted {
		d.Detail = " with root " + c.RootText()
	} else if c.Target.Rank >= 0 {
		d.Detail = fmt.Sprintf(" at rank %d", c.Target.Rank)
	}
	d.Operations = w.awaited(c)
	if d.More = max(len(d.Operations)-mostOperations, 0); d.More > 0 {
		d.Operations = d.Operations[:mostOperations]
	}
	return d, true
}

// awaited returns what a blocked call waits for.
func (w witness) awaited(c *call.Record) (operations []diag.Operation) {
	switch {
	case c.Kind == call.PointToPoint:
		// Of a call that sends and receives, it is mostly the receive that is left.
		if c.From.Named() && (!c.To.Named() || w.rank.Messages.Awaits(c.Comm.Context, c.From.Rank, c.From.Tag)) {
			return []diag.Operation{w.transferOn(c.Comm, diag.Receive, c.From.Rank, c.From.Tag)}
		} else if c.To.Named() {
			return []diag.Operation{w.transferOn(c.Comm, diag.Send, c.To.Rank, c.To.Tag)}
		}
	case c.Comm != nil:
		return []diag.Operation{w.jointOn(c.Comm)}
	case c.Window != nil:
		o := w.jointAmong(c.Window.Group(), cmp.Or(c.Window.Name, "a window"))
		if c.Operation != "win_fence" && c.Operation != "win_free" {
			o.Kind = diag.Local
		}
		return []diag.Operation{o}
	case c.File != nil:
		return []diag.Operation{w.jointAmong(c.File.Group(), "a file")}
	case c.Operation == "finalize":
		return []diag.Operation{{Kind: diag.Joint}}
	}
	for _, r := range c.Requests {
		if r.Pending() {
			operations = append(operations, w.operationsOf(r.Request)...)
		}
	}
	return operations
}

func (w witness) operationsOf(r *request.Request) (operations []diag.Operation) {
	switch owner := r.Owner.(type) {
	case *comm.Comm:
		for _, s := range p2p.Summarize(r) {
			if s.Sending {
				operations = append(operations, w.transferOn(owner, diag.Send, owner.Peers.Rank(s.Peer), s.Tag))
			} else {
				operations = append(operations, w.transferOn(owner, diag.Receive, s.Source, s.Tag))
			}
		}
		if _, ok := r.Operation().(*p2p.Partitioned); ok {
			return []diag.Operation{{Name: "a partitioned transfer", Envelope: diag.Envelope{Comm: owner.Label()}}}
		}
		if operations == nil {
			return []diag.Operation{w.jointOn(owner)}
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

func (w witness) envelopeOn(c *comm.Comm, peer, tag int) diag.Envelope {
	return diag.Envelope{Comm: c.Label(), Context: uint64(c.Context), Rank: c.Rank, Size: c.Peers.Size(),
		Peer: max(peer, diag.Any), Tag: max(tag, diag.Any), WorldPeer: w.worldRank(c.Peers, peer)}
}

func (w witness) transferOn(c *comm.Comm, kind diag.Kind, peer, tag int) diag.Operation {
	o := diag.Operation{Kind: kind, Envelope: w.envelopeOn(c, peer, tag)}
	if peer == request.AnySource {
		o.Members = w.worldRanks(c.Peers)
	}
	return o
}

func (w witness) jointOn(c *comm.Comm) diag.Operation {
	o := w.jointAmong(c.Peers, c.Label())
	if o.Context = uint64(c.Context); c.Inter() {
		o.Members = slices.Concat(o.Members, w.worldRanks(c.Group))
	}
	return o
}

func (w witness) jointAmong(g *group.Group, object string) diag.Operation {
	return diag.Operation{Kind: diag.Joint, Name: "a collective operation", Envelope: diag.Envelope{Comm: object}, Members: w.worldRanks(g)}
}

// worldRanks returns nil for a group as large as the job.
func (w witness) worldRanks(g *group.Group) (ranks []int) {
	for rank := 0; rank < g.Size() && g.Size() != w.rank.Messages.JobSize(); rank++ {
		ranks = append(ranks, w.worldRank(g, rank))
	}
	return ranks
}

func (w witness) Statement() (s diag.Statement) {
	s.Unbuffered, s.Overfull = w.rank.Settings.Check && !w.rank.Settings.CheckBuffering, w.rank.Messages.Overfull()
	for m := range w.rank.Messages.Held() {
		// The library's own messages have other contexts.
		if c := w.rank.Comms.With(m.Context); c != nil {
			held := w.envelopeOn(c, m.Source, m.Tag)
			held.Bytes = m.Bytes
			if s.Held = append(s.Held, held); len(s.Held) == mostHeld {
				break
			}
		}
	}
	return s
}

func (w witness) Idle() {
	if w.checker != nil {
		w.checker.CatchUp()
	}
	if w.profiler != nil {
		w.profiler.Flush() // so that a job which hangs has a profile too
	}
}

func (w witness) Deadlocked(snapshot *diag.Snapshot) {
	if w.tell(diag.Report{Deadlock: snapshot}) {
		return
	}
	printLines(append([]string{snapshot.DeadlockHeadline()}, snapshot.Lines(diag.Plain)...))
	if !snapshot.InDoubt {
		door.Abort(diag.StatusDeadlock, "ending the job for its deadlock")
	}
}
