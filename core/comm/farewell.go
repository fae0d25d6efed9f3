package comm

import "gompi/core/p2p"

// Farewell is the barrier of MPI_Finalize. It goes up and down a binary tree, so that a job which
// has exchanged few messages does not now touch the memory of many rings.
// Where ranks may fail, it is an agreement instead.
func (c *Comm) Farewell() error {
	if c.Registry.P2P.Faults.Tolerant {
		c.AwaitSurvivors(0)
		return nil
	}
	r, tree := c.Registry, p2p.Channel{Context: c.Context.Derive(saltFarewell), Rank: c.Rank, Peers: c.Peers}
	first, end := 2*c.Rank+1, min(2*c.Rank+3, c.Size())
	for below := first; below < end; below++ {
		if err := receive[byte](r, &tree, nil, below, 0); err != nil {
			return err
		}
	}
	if c.Rank > 0 {
		if err := swap[byte](r, &tree, nil, nil, (c.Rank-1)/2, 0); err != nil {
			return err
		}
	}
	for below := first; below < end; below++ {
		if err := send[byte](r, &tree, nil, below, 0); err != nil {
			return err
		}
	}
	return nil
}
