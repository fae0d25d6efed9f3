package comm

import (
	"gompi/core/coll"
	"gompi/core/errs"
	"gompi/core/fault"
	"gompi/core/group"
	"gompi/core/info"
	"gompi/core/p2p"
	"gompi/core/topo"
	"gompi/internal/door"
)

// A Comm is one rank's part of a communicator.
type Comm struct {
	// Channel carries the program's messages. Its Peers are the remote group of an
	// intercommunicator, and otherwise Group.
	p2p.Channel
	errs.Scope
	// Team carries the collectives.
	Team *coll.Team
	// Group is the local group.
	Group    *group.Group
	Topology *topo.Topology // nil if there is none
	Buffer   p2p.SendBuffer
	Origin   *Origin
	Registry *Registry

	Name string

	hints    *info.Info // nil until one is set
	children uint64     // how many collective constructors it has been through
	side     side

	faults     fault.Domain
	agreements uint64 // how many it has been through
}

// A side orders the two groups of an intercommunicator, the same way for both.
type side uint8

const (
	intra side = iota
	firstSide
	secondSide
)

// Size returns the size of the local group.
func (c *Comm) Size() int { return c.Group.Size() }

// Inter reports whether c is an intercommunicator.
func (c *Comm) Inter() bool { return c.side != intra }

// NeedIntra returns an error if c is an intercommunicator.
func (c *Comm) NeedIntra() error {
	if c.Inter() {
		return errs.New(errs.Comm, "the call needs an intracommunicator; MPI_Intercomm_merge makes one of this intercommunicator")
	}
	return nil
}

// NeedInter returns an error unless c is an intercommunicator.
func (c *Comm) NeedInter() error {
	if !c.Inter() {
		return errs.New(errs.Comm, "the call needs an intercommunicator, and this one has no remote group")
	}
	return nil
}

// Export returns one of the groups of c for the program, which may make communicators of the same
// session from it.
func (c *Comm) Export(g *group.Group) *group.Group {
	if c.Origin == &c.Registry.WorldModel {
		return g.From(nil)
	}
	return g.From(c.Origin)
}

// Compare tells how two communicators are related.
func (c *Comm) Compare(other *Comm) group.Relation {
	switch {
	case c == other:
		return group.Identical
	case c.Inter() != other.Inter():
		return group.Unequal
	}
	return max(group.Congruent, c.Group.Compare(other.Group), c.Peers.Compare(other.Peers))
}

// Live reports whether c has not been freed.
func (c *Comm) Live() bool { return c.Registry.With(c.Context) == c }

// Free gives the communicator up without telling its other members. Operations that have begun
// still complete.
func (c *Comm) Free() {
	if c.Buffer.Attached() {
		// Only the wait refers to the detached buffer, so it must run where the collector sees it.
		door.Ordinary(func() { c.Detach() })
	}
	if c.Registry.live.Delete(c.Context) { // unless a callback or another thread has freed it meanwhile
		c.Team.Free()
		if c.faults.Harmed() {
			door.Ordinary(c.dropMessages)
		}
	}
}
