package comm

import (
	"cmp"
	"slices"

	"gompi/core/coll"
	"gompi/core/group"
)

// NoColor is the color of a rank that joins none of the communicators of a split.
const NoColor = -1

// A choice is what one rank asks of a split.
type choice struct{ color, key int }

// Split returns the communicator of the ranks that give the same color, ordered by key and then by
// rank. It costs one allgather, and for an intercommunicator a second within each group.
func (c *Comm) Split(color, key int) (*Comm, error) {
	context, mine := child(c.nextChild(), uint64(color)), choice{color, key}
	peers, err := gatherChoices(c.Team, c.Peers, mine)
	members := peers
	if c.Inter() && err == nil {
		members, err = gatherChoices(c.Team.Local(), c.Group, mine)
	}
	if err != nil || peers.Size() == 0 {
		return nil, err
	}
	return c.Registry.open(c.offspring(members).facing(peers, c.side), context)
}

// gatherChoices returns, in the order of their keys, those of a team's peers that chose my color.
func gatherChoices(team *coll.Team, peers *group.Group, mine choice) (*group.Group, error) {
	all := make([]choice, peers.Size())
	if err := coll.AllgatherValues(team, []choice{mine}, all); err != nil || mine.color == NoColor {
		return group.Empty, err
	}
	chosen := make([]group.Proc, 0, len(all)) // ranks at first, and then their processes
	for rank := range all {
		if all[rank].color == mine.color {
			chosen = append(chosen, group.Proc(rank))
		}
	}
	slices.SortFunc(chosen, func(a, b group.Proc) int {
		return cmp.Or(cmp.Compare(all[a].key, all[b].key), cmp.Compare(a, b))
	})
	for i, rank := range chosen {
		chosen[i] = peers.Proc(int(rank))
	}
	return group.Of(chosen), nil
}
