package fault

import (
	"gompi/core/group"
	"gompi/core/progress"
	"gompi/core/request"
	"gompi/internal/door"
)

// A Guard decides which operations on one channel are doomed. A nil Guard dooms none. Its methods work
// behind either door.
type Guard struct {
	monitor *Monitor
	domain  *Domain
	peers   *group.Group // that the channel's ranks refer to
	// collective says that an operation needs every member. Once one has failed, all later ones do: the
	// ranks no longer agree on which is next, and a rank must not pass on data that it never received.
	collective bool
}

// Nobody is the rank to give for an operation that waits for no rank in particular.
const Nobody = request.ProcNull

// Among returns the guard of a channel that connects only some of the members.
func (g *Guard) Among(peers *group.Group) *Guard {
	if g == nil || g.peers == peers {
		return g
	}
	part := door.New[Guard]()
	*part = *g
	part.peers = peers
	return part
}

// Err returns the error of every operation on the channel, or nil if some may still succeed.
func (g *Guard) Err() error { return g.Check(Nobody) }

// Doomed reports whether Err returns an error. It is a call of its own, so that a caller's test of Monitor.Troubled
// can be inlined.
//
//go:noinline
func (g *Guard) Doomed() bool { return g.Err() != nil }

// Check returns the error of an operation that still needs something of a rank, or nil if it may go on.
// For AnySource, it is the error that interrupts a receive until the failure is acknowledged.
func (g *Guard) Check(rank int) error {
	if g == nil || !g.monitor.Troubled {
		return nil
	}
	return g.checkSlow(rank)
}

func (g *Guard) checkSlow(rank int) error {
	d := g.domain.current()
	switch {
	case d.revoked != nil:
		return d.revoked
	case g.collective && d.broken != nil:
		return d.broken
	case len(d.failed) == 0:
		return nil
	case rank == request.AnySource && !g.collective:
		return g.unacknowledged()
	case rank >= 0 && g.monitor.Gone(g.peers.Proc(rank)):
		return g.Fail(g.monitor.exitOf(g.peers.Proc(rank)))
	}
	return nil
}

// CheckAll is Check for an operation that is known to need every member, and so has no use for the grace.
func (g *Guard) CheckAll() error {
	if err := g.Err(); err != nil || g == nil || len(g.domain.failed) == 0 {
		return err
	}
	return g.Fail(g.monitor.exitOf(g.domain.failed[0]))
}

func (g *Guard) unacknowledged() error {
	for _, p := range g.domain.failed[g.domain.acknowledged:] {
		if g.peers.Contains(p) {
			return g.monitor.exitOf(p)
		}
	}
	return nil
}

// Fail notes that a process has failed an operation on the channel, and returns the error.
func (g *Guard) Fail(err error) error {
	if g != nil && g.collective && g.domain.broken == nil {
		g.domain.broken, g.monitor.Troubled = err, true
		g.monitor.Review()
	}
	return err
}

// Gone reports whether a rank has exited.
func (g *Guard) Gone(rank int) bool { return g != nil && g.monitor.Gone(g.peers.Proc(rank)) }

// A Waiter is a progress.Waiter whose wait can fail.
//
//	for w := guard.Waiter(loop, rank); !done(); {
//		if err := w.Step(); err != nil {
//			return err
//		}
//	}
type Waiter struct {
	progress.Waiter
	guard *Guard
	rank  int
}

// Waiter starts a wait for something that a rank must do, or AnySource or Nobody.
func (g *Guard) Waiter(loop *progress.Loop, rank int) Waiter { return Waiter{loop.Waiter(), g, rank} }

// Watch is Waiter for a wait that the caller has started.
func (g *Guard) Watch(w progress.Waiter, rank int) Waiter { return Waiter{w, g, rank} }

// Step makes progress, unless the wait is doomed. A rank's failure ends the wait only after the caller has
// looked at its condition once more, since the rank may have done its part before it died.
func (w *Waiter) Step() error {
	if err := w.guard.Check(w.rank); err != nil {
		return err
	}
	w.Waiter.Step()
	return w.guard.Err()
}
