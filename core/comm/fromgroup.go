package comm

// These constructors involve only the new communicator's members, so no parent counts the calls.
// The first member takes a fresh context and sends it down a binomial tree: n-1 messages in log n
// rounds. They travel on a channel whose context is a hash of the tag and the members. Calls that
// repeat both share that channel, and the order of its messages keeps them apart.

import (
	"math/bits"

	"gompi/core/errs"
	"gompi/core/fault"
	"gompi/core/group"
	"gompi/core/p2p"
)

// CreateGroup is Create for an intracommunicator, called by the members alone.
func (c *Comm) CreateGroup(members *group.Group, tag int) (*Comm, error) {
	if err := c.NeedIntra(); err != nil {
		return nil, err
	}
	if err := c.checkPart(members); err != nil || !members.Contains(c.Registry.self()) {
		return nil, err
	}
	return c.Registry.convene(c.offspring(members), child(c.Context.Derive(saltGroup), uint64(tag)), &c.faults)
}

// FromGroup returns a communicator without a parent. The members call it with the same tag.
func (r *Registry) FromGroup(members *group.Group, tag string) (*Comm, error) {
	if members.Size() == 0 {
		return nil, nil
	}
	if !members.Contains(r.self()) {
		return nil, errs.New(errs.Group, "the calling process is not in the group; only members make the call")
	}
	origin, inSession := members.Origin().(*Origin)
	if !inSession {
		origin = &r.WorldModel
	}
	return r.convene(&Comm{Group: members, Origin: origin}, hashText(saltGroup, tag), nil)
}

// convene opens c with a context from its first member. It fails if a member does, or if the parent, which
// may be nil, is revoked.
func (r *Registry) convene(c *Comm, occasion p2p.Context, parent *fault.Domain) (*Comm, error) {
	meeting := p2p.Channel{Context: r.hashMembers(occasion, c.Group), Rank: c.Group.Rank(r.self()), Peers: c.Group}
	faults := new(fault.Domain)
	faults.Init(&r.P2P.Faults, fault.ID(meeting.Context), c.Group, c.Group, nil)
	faults.Follow(parent)
	meeting.Guard = &faults.Collectives
	if err := meeting.Guard.Err(); err != nil {
		return nil, err
	}
	context := []p2p.Context{child(r.P2P.FreshContext(), 0)}
	step := 1 << bits.Len(uint(meeting.Rank)) // each round doubles the number of ranks that know
	if meeting.Rank > 0 {
		if err := receive(r, &meeting, context, meeting.Rank-step/2, 0); err != nil {
			return nil, err
		}
	}
	for ; meeting.Rank+step < c.Size(); step *= 2 {
		if err := send(r, &meeting, context, meeting.Rank+step, 0); err != nil {
			return nil, err
		}
	}
	return r.open(c, context[0])
}

func hashText(hash p2p.Context, text string) p2p.Context {
	for _, b := range []byte(text) {
		hash = child(hash, uint64(b))
	}
	return hash
}

// hashMembers gives the same answer in every job, though each numbers the processes its own way.
func (r *Registry) hashMembers(hash p2p.Context, members *group.Group) p2p.Context {
	for _, p := range members.All() {
		address := r.P2P.AddressOf(p)
		hash = child(hash^p2p.Context(address.Job), uint64(address.Rank))
	}
	return hash
}
