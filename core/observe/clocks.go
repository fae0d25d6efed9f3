package observe

import (
	"cmp"
	"math"
	"time"

	"gompi/core/datatype"
	"gompi/core/errs"
	"gompi/core/group"
	"gompi/core/p2p"
	"gompi/core/session"
	"gompi/internal/mem"
	"gompi/shmem"
)

const (
	// saltClocks derives a context of the job's that neither its communicators nor the checker use.
	saltClocks = 1 << 62
	// clockRounds is how often each host's clock is read. The first round also makes the connection.
	clockRounds = 16
)

// measureClocks is called by every rank. On rank 0 it returns, by host, what to add to a time of that host to get
// one of its own. It reads the clock of each host's first rank, and trusts the quickest round trip (Cristian's
// method), so the error is at most half of that.
func measureClocks(rank *session.Rank) (offsets []time.Duration, err error) {
	e, world := rank.Messages, rank.Comms.World
	at := e.Arena.Alloc(mem.SizeOf[time.Duration]())
	if at == 0 {
		return nil, errs.New(errs.NoMem, "there is no memory to compare the hosts' clocks")
	}
	defer e.Arena.Free(at, mem.SizeOf[time.Duration]())
	reading, buffer := mem.At[time.Duration](at), datatype.Bytes(at, mem.SizeOf[time.Duration]())
	ch := &p2p.Channel{Context: world.Context.Derive(saltClocks), Rank: world.Rank, Peers: world.Peers, Guard: world.Guard}
	offsets = []time.Duration{0}
	for first := range e.JobSize() {
		if e.HostOf(group.Proc(first)) < len(offsets) { // hosts are numbered in the order of their first ranks
			continue
		}
		offset, quickest := time.Duration(0), time.Duration(math.MaxInt64)
		for round := 0; round < clockRounds && err == nil; round++ {
			switch world.Rank {
			case 0:
				start := shmem.Now()
				err = cmp.Or(e.Send(ch, buffer, first, 0, p2p.Standard), e.Recv(ch, buffer, first, 0).Err)
				if took := shmem.Now() - start; took < quickest {
					offset, quickest = start+took/2-*reading, took
				}
			case first:
				err = e.Recv(ch, buffer, 0, 0).Err
				*reading = shmem.Now()
				err = cmp.Or(err, e.Send(ch, buffer, 0, 0, p2p.Standard))
			}
		}
		offsets = append(offsets, offset)
	}
	return offsets, err
}
