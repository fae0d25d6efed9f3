package observe

import (
	"strings"

	"gompi/core/call"
	"gompi/core/profile"
	"gompi/diag"
)

// A profiler is the observer of mpiexec --profile and --trace.
type profiler struct {
	*profile.Recorder
	observers  *Observers
	self       int           // the rank in MPI_COMM_WORLD
	persistent map[int]cargo // by the request's ID
	unsent     bool          // a call has ended since the last flush
}

// A cargo is the data of one call.
type cargo struct {
	bytes int
	layer diag.Layer
	moves []move
}

type move struct{ from, to, bytes int }

func newProfiler(o *Observers) *profiler {
	p := &profiler{Recorder: profile.New(o.rank.Messages.Progress), observers: o, self: o.rank.Comms.World.Rank, persistent: map[int]cargo{}}
	if o.rank.Settings.Trace {
		p.Timeline = &profile.Timeline{Send: func(t *diag.Timeline) { o.tell(diag.Report{Timeline: t}) }}
	}
	if l := o.rank.Launcher; (l == nil || !l.Ours) && p.self == 0 {
		printLines([]string{"a profile or a trace needs gompi's mpiexec to collect it; there will be none"})
	}
	return p
}

func (p *profiler) flush() {
	if p.unsent && p.observers.rank.Settings.Profile {
		p.observers.tell(diag.Report{Profile: p.Profile()})
	}
	if p.unsent = false; p.Timeline != nil {
		p.Timeline.Flush()
	}
}

func (p *profiler) leave(c *Call) {
	done := profile.Call{Function: c.Name, Peer: diag.Any, Polls: strings.HasPrefix(c.Operation, "test") || c.Operation == "win_test" ||
		c.Operation == "parrived" || c.Form == call.Nonblocking && strings.HasSuffix(c.Operation, "probe")}
	switch {
	case c.Err != nil:
	case c.Form == call.Persistent:
		p.persistent[c.Started.ID] = p.cargoOf(&c.Record)
	case c.Operation == "request_free":
		delete(p.persistent, c.Requests[0].ID)
	case c.Operation == "start" || c.Operation == "startall":
		for _, r := range c.Requests {
			p.count(p.persistent[r.ID], &done, len(c.Requests) == 1)
		}
	default:
		p.count(p.cargoOf(&c.Record), &done, true)
	}
	p.Leave(c.entered, done)
	if p.unsent = true; !p.observers.rank.Active() {
		p.flush()
	}
}

func (p *profiler) count(load cargo, done *profile.Call, alone bool) {
	done.Bytes += load.bytes
	for _, m := range load.moves {
		p.Move(load.layer, m.from, m.to, m.bytes)
		if alone && len(load.moves) == 1 {
			done.Peer = m.from + m.to - p.self
		}
	}
}

func (p *profiler) cargoOf(c *call.Record) (load cargo) {
	worldRank := p.observers.worldRank
	switch {
	case c.Refused:
	case c.Reduces() && c.Operand.Type != nil:
		load.bytes = c.Operand.Size()
	case c.Collective():
		load.layer = diag.Collective
		for i := range c.Sends() {
			if b := c.Sent(i); b.Rank >= 0 && b.Buffer.Size() > 0 && worldRank(c.Comm.Peers, b.Rank) != p.self {
				load.bytes += b.Buffer.Size()
				load.moves = append(load.moves, move{p.self, worldRank(c.Comm.Peers, b.Rank), b.Buffer.Size()})
			}
		}
	case c.Kind == call.OneSided && c.Target.Rank >= 0:
		load.layer, load.bytes = diag.OneSided, c.Target.Count*c.Target.Type.Size()
		m := move{p.self, worldRank(c.Window.Group(), c.Target.Rank), load.bytes}
		if c.Operation == "get" {
			m.from, m.to = m.to, m.from
		}
		load.moves = []move{m}
	case c.To.Named():
		load.bytes = c.Send.Size()
		load.moves = []move{{p.self, worldRank(c.Comm.Peers, c.To.Rank), load.bytes}}
	case c.File != nil:
		load.bytes = c.Send.Size() + c.Recv.Size()
	case c.Send.N == 0 && (c.Kind == call.PointToPoint || c.Kind == call.Partitioned):
		load.bytes = c.Recv.Size()
	}
	return load
}
