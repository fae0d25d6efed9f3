package comm

import (
	"gompi/core/errs"
	"gompi/core/group"
)

// Dup returns a communicator with the groups and topology of c. It costs no communication. The
// name and hints are not copied.
func (c *Comm) Dup() (*Comm, error) {
	dup := c.offspring(c.Group).facing(c.Peers, c.side)
	dup.Topology = c.Topology
	return c.beget(dup, c.nextChild())
}

// Create returns a communicator of members, who are part of the local group. Ranks of an
// intracommunicator may name different groups that do not overlap, and it costs no communication.
// An intercommunicator takes one allgather to learn what the other side chose.
func (c *Comm) Create(members *group.Group) (*Comm, error) {
	context := c.nextChild()
	if err := c.checkPart(members); err != nil {
		return nil, err
	}
	rank := members.Rank(c.Registry.self())
	if c.Inter() {
		mine := choice{color: 0, key: rank}
		if rank == group.Undefined {
			mine.color = NoColor
		}
		remote, err := gatherChoices(c.Team, c.Peers, mine)
		if err != nil || remote.Size() == 0 {
			return nil, err
		}
		return c.Registry.open(c.offspring(members).facing(remote, c.side), context)
	}
	if rank == group.Undefined {
		return nil, c.Err()
	}
	return c.beget(c.offspring(members), child(context, uint64(c.Group.Rank(members.Proc(0)))))
}

func (c *Comm) checkPart(members *group.Group) error {
	if c.Group.Covers(members) {
		return nil
	}
	stranger := members.Difference(c.Group).Proc(0)
	return errs.New(errs.Group, "rank %d of the group is not in the communicator", members.Rank(stranger))
}
