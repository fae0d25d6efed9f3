package comm

// These are the calls of ULFM. Package fault does the work; docs/fault-tolerance.md has the rules.

import (
	"gompi/core/fault"
	"gompi/core/group"
	"gompi/core/p2p"
	"gompi/core/request"
)

// initFaults gives c, which has its context and its groups, a domain and the guard of its messages.
func (c *Comm) initFaults() {
	first, second := c.Group, c.Peers
	switch c.side {
	case intra:
		second = nil
	case secondSide:
		first, second = second, first
	case firstSide:
	}
	c.faults.Init(&c.Registry.P2P.Faults, fault.ID(c.Context), c.Peers, first, second)
	c.Guard = &c.faults.Messages
}

// relayRevocations runs after every failure and revocation.
func (r *Registry) relayRevocations() {
	for c := range r.Live() {
		c.faults.Relay()
	}
}

// Err returns the error of every collective call on c, or nil if one may still succeed.
func (c *Comm) Err() error { return c.faults.Collectives.Err() }

// Private returns a duplicate for a window or a file. It is revoked when c is, and its messages need every
// member, as its collectives do.
func (c *Comm) Private() (*Comm, error) {
	own, err := c.Dup()
	if err == nil {
		own.faults.Follow(&c.faults)
		own.Guard = &own.faults.Collectives
	}
	return own, err
}

// Revoke makes all communication on c fail, on every member, apart from Agree and Shrink. It does not wait.
func (c *Comm) Revoke() { c.faults.Revoke() }

// Revoked reports whether this rank has heard that c is revoked.
func (c *Comm) Revoked() bool {
	c.Registry.P2P.Progress.Poll()
	return c.faults.Revoked()
}

// Failed returns the members that are known to have failed, in the order in which that became known.
func (c *Comm) Failed() *group.Group {
	c.Registry.P2P.LookForFailures()
	return c.Export(c.faults.Failed())
}

// Acknowledge acknowledges the first n of Failed, and returns how many are now acknowledged.
func (c *Comm) Acknowledge(n int) int {
	c.Registry.P2P.LookForFailures()
	return c.faults.Acknowledge(n)
}

// Acknowledged returns the failed members that have been acknowledged.
func (c *Comm) Acknowledged() *group.Group { return c.Export(c.faults.Acknowledged()) }

// Agree returns the bitwise AND of the flags of the members that have not failed; for an intercommunicator,
// of the remote ones. It returns the flag even beside an error, which says that some member has not
// acknowledged a failure. All survivors get the same answer.
func (c *Comm) Agree(flag int) (agreed int, err error) {
	err = c.Iagree(flag, func(flag int) { agreed = flag }).Finish()
	return agreed, err
}

// Iagree starts Agree. It calls done with the flag just before the request completes.
func (c *Comm) Iagree(flag int, done func(agreed int)) *request.Request {
	return c.agree(c.nextAgreement(), flag, func(o fault.Outcome) error {
		done(o.Flag)
		return o.Err
	})
}

// Shrink returns a communicator of the members that have not failed, in the same order. They all get the
// same one, whatever fails meanwhile, so it may have a member that has only just failed.
func (c *Comm) Shrink() (*Comm, error) {
	shrunk, r := c.Ishrink()
	if err := r.Finish(); err != nil {
		return nil, err
	}
	return shrunk, nil
}

// Ishrink starts Shrink. The communicator must not be used until the request is complete.
func (c *Comm) Ishrink() (*Comm, *request.Request) {
	id, shrunk := c.nextAgreement(), c.offspring(c.Group).facing(c.Peers, c.side)
	shrunk.Registry = c.Registry
	return shrunk, c.agree(id, 0, func(o fault.Outcome) error {
		shrunk.Group, shrunk.Peers = c.Group.Difference(o.Failed), c.Peers.Difference(o.Failed)
		_, err := c.Registry.open(shrunk, child(id, 0))
		return err
	})
}

// nextAgreement counts apart from nextChild, because the members of a damaged communicator may have been
// through different numbers of constructors.
func (c *Comm) nextAgreement() p2p.Context {
	c.agreements++
	return child(c.Context.Derive(saltAgreement), c.agreements)
}

func (c *Comm) agree(id p2p.Context, flag int, decided func(fault.Outcome) error) *request.Request {
	r := new(request.Request)
	r.Init(c.Registry.P2P.Progress, new(request.Plain))
	r.Owner = c
	c.faults.Agree(fault.ID(id), flag, func(o fault.Outcome) {
		r.Status.Err = decided(o)
		r.Complete()
	})
	return r
}

// AwaitSurvivors returns when every member has called it or has failed. Each occasion is used only once.
func (c *Comm) AwaitSurvivors(occasion uint64) {
	_ = c.agree(child(c.Context.Derive(saltFarewell), occasion), 0, func(fault.Outcome) error { return nil }).Finish()
}

// dropMessages frees what has come for a damaged communicator, which the program cannot have received.
func (c *Comm) dropMessages() {
	c.Registry.P2P.Discard(func(context p2p.Context) bool { return context&^(lanes-1) == c.Context })
}
