package p2p_test

import (
	"bytes"
	"testing"

	"gompi/core/datatype"
	"gompi/core/p2p"
	"gompi/core/p2p/p2ptest"
	"gompi/internal/mem"
	"gompi/internal/mem/memtest"
	"gompi/shmem"
)

// Ranks 1 to 8 take all of rank 0's wide areas, as in a program's set-up. Then rank 9 is its only busy
// neighbour, and at last rank 1 again.
func TestABusyRingTakesTheWideAreaOfAQuietOne(t *testing.T) {
	const size = 12_000
	laps := int(shmem.WideBytes()) / size
	job := p2ptest.Job{Ranks: 10, Place: apart, Settings: map[string]string{"GOMPI_SPINS": "0", "GOMPI_YIELD_TIME": "0"}}
	job.Run(t, func(e *p2p.Endpoint, world *p2p.Channel) {
		addr := memtest.Alloc(t, size)
		stream := func(from, messages int) {
			for i := range messages {
				want := bytes.Repeat([]byte{byte(from), byte(i), byte(i >> 8)}, size/3)
				if world.Rank == from {
					copy(mem.Bytes(addr, size), want)
					_ = e.Send(world, datatype.Bytes(addr, size), 0, 0, p2p.Standard)
				} else if e.Recv(world, datatype.Bytes(addr, size), from, 0); !bytes.Equal(mem.Bytes(addr, size), want) {
					t.Errorf("message %d of rank %d is wrong", i, from)
				}
			}
		}
		for _, turn := range [][2]int{{1, 5}, {2, 5}, {3, 5}, {4, 5}, {5, 5}, {6, 5}, {7, 5}, {8, 5}, {9, 24}, {1, 30}} {
			switch from := turn[0]; world.Rank {
			case 0:
				_ = e.Send(world, datatype.Bytes(0, 0), from, 1, p2p.Standard)
				if stream(from, turn[1]*laps); !e.HasWideRing(from) {
					t.Errorf("after %d laps, rank %d has no wide area", turn[1], from)
				}
			case from:
				e.Recv(world, datatype.Bytes(0, 0), 0, 1)
				stream(from, turn[1]*laps)
			}
		}
		for rank := 1; world.Rank == 0 && rank < job.Ranks; rank++ {
			_ = e.Send(world, datatype.Bytes(0, 0), rank, 2, p2p.Standard)
		}
		if world.Rank > 0 {
			e.Recv(world, datatype.Bytes(0, 0), 0, 2)
		}
	})
}
