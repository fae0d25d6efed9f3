package comm

import (
	"gompi/core/coll"
	"gompi/core/errs"
	"gompi/core/fault"
	"gompi/core/group"
	"gompi/core/op"
	"gompi/core/p2p"
)

// An Introduction is what the leaders of two groups tell each other to make an intercommunicator.
// It means the same in any job.
type Introduction struct {
	Fresh   p2p.Context // this side's half of the new context
	Members []p2p.Address
}

// A report is what a leader tells its group first. Then come the remote members, or the text of
// its error.
type report struct {
	mine, theirs p2p.Context
	class        errs.Class
	length       int
}

// Connect returns an intercommunicator between the group of c and one that makes the same call.
// Only the leader runs exchange, which swaps introductions with the other leader by any means; if
// that fails, every rank of c returns its error. It costs a gather, that exchange and three broadcasts.
func (c *Comm) Connect(leader int, exchange func(mine Introduction) (Introduction, error)) (*Comm, error) {
	if err := c.NeedIntra(); err != nil {
		return nil, err
	}
	if err := c.Group.CheckRank(leader); err != nil {
		return nil, err
	}
	if c.Registry.P2P.Faults.Tolerant { // the leader must not introduce a group that has already lost a member
		if err := c.Team.Barrier(); err != nil {
			return nil, err
		}
	}
	if share := c.Registry.ShareNetwork; share != nil {
		if err := share(c, leader); err != nil {
			return nil, err
		}
	}
	addresses, err := coll.GatherValues(c.Team, []p2p.Address{c.Registry.P2P.OwnAddress()}, leader)
	if err != nil {
		return nil, err
	}
	var news [1]report
	var complaint []byte
	if c.Rank == leader {
		mine := Introduction{c.Registry.P2P.FreshContext(), addresses}
		theirs, err := exchange(mine)
		addresses = theirs.Members
		news[0] = report{mine.Fresh, theirs.Fresh, errs.ClassOf(err), len(addresses)}
		if err != nil {
			complaint = []byte(err.Error())
			news[0].length = len(complaint)
		}
	}
	if err := coll.BcastValues(c.Team, news[:], leader); err != nil {
		return nil, err
	}
	if news[0].class != errs.Success {
		complaint, err := spread(c, complaint, news[0].length, leader)
		if err != nil {
			return nil, err
		}
		return nil, errs.New(news[0].class, "%s", string(complaint))
	}
	if addresses, err = spread(c, addresses, news[0].length, leader); err != nil {
		return nil, err
	}
	return c.face(addresses, news[0].mine, news[0].theirs)
}

// spread returns the leader's n values on every rank.
func spread[T any](c *Comm, values []T, n, leader int) ([]T, error) {
	if c.Rank != leader {
		values = make([]T, n)
	}
	return values, coll.BcastValues(c.Team, values, leader)
}

// face opens the intercommunicator between the group of c and the processes at some addresses.
func (c *Comm) face(addresses []p2p.Address, mine, theirs p2p.Context) (*Comm, error) {
	remote := make([]group.Proc, len(addresses))
	for rank, address := range addresses {
		remote[rank] = c.Registry.P2P.ProcAt(address)
		if c.Group.Contains(remote[rank]) {
			return nil, errOverlap(c.Group.Rank(remote[rank]))
		}
	}
	// Each process is watched by at least one of the other group, and watches those that watch it.
	for rank, p := range remote {
		if c.Registry.P2P.Faults.Tolerant || rank == c.Rank%len(remote) || rank%c.Size() == c.Rank {
			c.Registry.P2P.Watch(p)
		}
	}
	s := firstSide
	if mine > theirs {
		s = secondSide
	}
	return c.Registry.open(c.offspring(c.Group).facing(group.Of(remote), s), child(mine+theirs, 0))
}

func errOverlap(rank int) error {
	return errs.New(errs.Comm, "local rank %d is in the remote group too; the groups of an intercommunicator must not overlap", rank)
}

// Bridge returns the channel on which members of c meet as the leaders of other groups. The
// program's own messages on c cannot reach it.
func (c *Comm) Bridge() p2p.Channel {
	return p2p.Channel{Context: c.Context.Derive(saltLeaders), Rank: c.Rank, Peers: c.Peers, Guard: c.Guard}
}

// Introduce is the exchange of Connect for a leader of c that reaches the other over a channel.
func (c *Comm) Introduce(mine Introduction, bridge p2p.Channel, other, tag int) (Introduction, error) {
	if err := bridge.Peers.CheckRank(other); err != nil {
		return Introduction{}, err
	}
	if rank := c.Group.Rank(bridge.Peers.Proc(other)); rank != group.Undefined {
		return Introduction{}, errOverlap(rank)
	}
	var header [2]uint64
	if err := swap(c.Registry, &bridge, []uint64{uint64(mine.Fresh), uint64(len(mine.Members))}, header[:], other, tag); err != nil {
		return Introduction{}, err
	}
	theirs := Introduction{p2p.Context(header[0]), make([]p2p.Address, header[1])}
	return theirs, swap(c.Registry, &bridge, mine.Members, theirs.Members, other, tag)
}

// FromGroups returns an intercommunicator without a parent. Only the leader calls remoteLeader.
func (r *Registry) FromGroups(local *group.Group, leader int, tag string, remoteLeader func() (group.Proc, error)) (*Comm, error) {
	c, err := r.FromGroup(local, tag)
	if c == nil {
		return nil, err
	}
	defer c.Free()
	return c.Connect(leader, func(mine Introduction) (Introduction, error) {
		other, err := remoteLeader()
		if err != nil {
			return Introduction{}, err
		}
		// Both leaders are rank 0 of this channel, and a sum does not depend on who computes it.
		occasion, peer := hashText(saltLeaders, tag), group.Range(other, 1, 1)
		bridge := p2p.Channel{Context: r.hashMembers(occasion, r.Alone()) + r.hashMembers(occasion, peer), Peers: peer}
		faults := new(fault.Domain)
		faults.Init(&r.P2P.Faults, fault.ID(bridge.Context), peer, peer, nil)
		bridge.Guard = &faults.Messages
		return c.Introduce(mine, bridge, 0, 0)
	})
}

// Merge returns an intracommunicator of both groups of c, with the one that says high last. It
// costs one allreduce.
func (c *Comm) Merge(high bool) (*Comm, error) {
	if err := c.NeedInter(); err != nil {
		return nil, err
	}
	context := c.nextChild()
	place := int(c.side) // breaks a tie
	if high {
		place += int(secondSide)
	}
	theirs := []int{place}
	if err := c.Team.AllreduceInts(theirs, op.Max); err != nil {
		return nil, err
	}
	if place < theirs[0] {
		return c.Registry.open(c.offspring(c.Group.Union(c.Peers)), context)
	}
	return c.Registry.open(c.offspring(c.Peers.Union(c.Group)), context)
}
