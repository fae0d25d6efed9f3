package board

import "gompi/core/sched"

// Alltoall copies block j of rank i's send to block i of rank j's recv. The blocks are equal, and send may be recv.
// Each byte has one reader, so the best way for it is the direct one, in a stream. That works in place too,
// because a piece is posted before the one that replaces it is read.
func (b *Board) Alltoall(send, recv *sched.Blocks) error {
	err := b.stream(&stream{send: send, recv: recv, personal: true, hi: len(b.slots)})
	return sched.FirstError(err, b.copyOwn(recv.Block(b.me), send.Block(b.me)))
}

// AlltoallRelayed is Alltoall for blocks of up to a cache line, in a tree of several groups. There, the direct
// way would be mostly waiting for the flags of all other ranks.
//
// Each group of level 1 divides all destinations among its ranks. A rank gathers, from its own group, the blocks
// for its destinations, and posts them sorted by destination. Then it reads its own blocks from one rank of each group.
//
// Cost: 2 rounds. With groups of m ranks, a rank reads m + n/m posts in place of n.
func (b *Board) AlltoallRelayed(send, recv *sched.Blocks) error {
	n, size := len(b.slots), send.Bytes(0, 1)
	b.begin(size, 3*n*size, true)
	// The first post is the one that Alltoall makes, in case some rank was given another size and has chosen that.
	err := b.postPieces(&stream{send: send, personal: true}, 0, sched.Slicing{Size: size, Width: size})
	if err == nil {
		err = b.relayBlocks(size)
	}
	groups, destinations := b.machine.Levels[1], divide(n, 1)
	for k := 0; k < len(groups) && err == nil; k++ {
		g := &groups[(k+b.me)%len(groups)]
		relay := destinations.owner(b.me, len(g.Ranks))
		lo, _ := destinations.slice(relay, len(g.Ranks))
		var p post
		p, err = b.read(g.Ranks[relay], 1)
		for i, source := range g.Ranks {
			if err == nil && source != b.me {
				b.unpack(recv.Block(source), 0, p.data.Add(((b.me-lo)*len(g.Ranks)+i)*size), size)
			}
		}
	}
	return sched.FirstError(b.end(err), b.copyOwn(recv.Block(b.me), send.Block(b.me)))
}

// relayBlocks makes post 1, which has a row for each of this rank's destinations and a column for each rank of its group.
func (b *Board) relayBlocks(size int) error {
	g := &b.machine.path[1]
	m := len(g.Ranks)
	lo, hi := divide(len(b.slots), 1).slice(g.Index, m)
	data, err := b.reserve(1, (hi-lo)*m*size)
	if err != nil {
		return err
	}
	for i, source := range g.Ranks {
		p, err := b.read(source, 0)
		if err != nil {
			return err
		}
		for to := lo; to < hi; to++ {
			if to != source {
				b.copyOut(data.Add(((to-lo)*m+i)*size), p.data.Add(indexAmongOthers(to, source)*size), size, 0)
			}
		}
	}
	b.publish(1, post{data: data, total: size})
	return nil
}
