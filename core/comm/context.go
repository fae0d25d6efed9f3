package comm

// Members agree on a context without talking, because they all call a communicator's collective
// constructors in the same order: its nth child has a hash of its context and n. Where one call
// makes several communicators, a number that tells them apart is hashed in too. Processes that
// have no such parent in common take a fresh context from a leader.
//
// So a rank may send on a communicator before the receiver has made it, and p2p holds the message.
// A context is never used twice, so freeing one needs no agreement either.

import (
	"gompi/core/errs"
	"gompi/core/group"
	"gompi/core/p2p"
)

// A communicator owns four neighboring contexts, so that checking the first checks them all.
const (
	laneMessages = iota
	laneCollectives
	laneFirstSide // collectives within one group of an intercommunicator
	laneSecondSide
	lanes
)

// The salts of derived contexts. Lower ones belong to p2p.
const (
	saltLeaders = 16 + iota
	saltGroup
	saltFarewell
	saltAgreement
	saltChildren // and all above
)

// child returns the nth context below parent.
func child(parent p2p.Context, n uint64) p2p.Context {
	return parent.Derive(saltChildren+n) &^ (lanes - 1)
}

// nextChild returns the context for a collective constructor of c. Every member calls it once for
// each, before anything that might fail on only some of them.
func (c *Comm) nextChild() p2p.Context {
	c.children++
	return child(c.Context, c.children)
}

// beget opens a child that its parent c has made without communicating. It fails where communication would have.
func (c *Comm) beget(child *Comm, context p2p.Context) (*Comm, error) {
	if err := c.Err(); err != nil {
		return nil, err
	}
	return c.Registry.open(child, context)
}

// offspring returns a communicator of members that has what c passes on, and is not open yet.
func (c *Comm) offspring(members *group.Group) *Comm {
	return &Comm{Group: members, Origin: c.Origin, Scope: c.Scope}
}

// facing makes c, which is not open yet, an intercommunicator unless s is intra.
func (c *Comm) facing(remote *group.Group, s side) *Comm {
	c.Peers, c.side = remote, s
	return c
}

// open gives c a context, unless a live communicator has it: the two would get each other's messages.
func (r *Registry) open(c *Comm, context p2p.Context) (*Comm, error) {
	if r.With(context) != nil {
		return nil, errs.New(errs.Intern, "the new communicator's context %#x is that of a live one, by a chance of 2^-62; run the job again",
			uint64(context))
	}
	return r.add(c, context), nil
}

func (r *Registry) add(c *Comm, context p2p.Context) *Comm {
	c.Registry, c.Buffer.Outer = r, &c.Origin.Buffer
	c.Context, c.Rank = context+laneMessages, c.Group.Rank(r.self())
	if c.side == intra {
		c.Peers = c.Group
	}
	c.initFaults()
	switch c.side {
	case intra:
		c.Team = r.Coll.NewTeam(c.lane(laneCollectives, c.Peers))
	case firstSide:
		c.Team = r.Coll.NewInterTeam(c.lane(laneCollectives, c.Peers), c.lane(laneFirstSide, c.Group))
	case secondSide:
		c.Team = r.Coll.NewInterTeam(c.lane(laneCollectives, c.Peers), c.lane(laneSecondSide, c.Group))
	}
	r.live.Set(context, c)
	return c
}

func (c *Comm) lane(lane p2p.Context, peers *group.Group) p2p.Channel {
	return p2p.Channel{Context: c.Context + lane, Rank: c.Rank, Peers: peers, Guard: c.faults.Collectives.Among(peers)}
}
