package p2ptest

import (
	"sync"
	"testing"

	"gompi/core/group"
	"gompi/core/p2p"
	"gompi/internal/settings"
	"gompi/shmem"
	"gompi/shmem/topology"
)

// A Job describes the ranks to run. Only Ranks is needed.
type Job struct {
	Ranks int
	// Settings holds GOMPI_* variables, under their full names.
	Settings map[string]string
	// Geometry sizes the rings; small ones wrap all the time.
	Geometry shmem.Geometry
	// Place says where each rank claims to run. Each then has a CPU of its own.
	Place func(rank int) topology.Place
}

// Run calls body once for each rank, each on a goroutine, and returns when all have returned and
// sent what they owe. A body reports with t.Error, as t.Fatal would leave its peers waiting.
func (j Job) Run(t testing.TB, body func(e *p2p.Endpoint, world *p2p.Channel)) {
	t.Helper()
	s, err := settings.Load(func(name string) string { return j.Settings[name] })
	if err != nil {
		t.Fatal(err)
	}
	if j.Settings["GOMPI_SPINS"] == "" {
		s.Spins = 0 // goroutines share few threads, which only a system call gives up
	}
	s.Spread = false // a goroutine may change threads half way through a move
	if j.Geometry.Cells == 0 {
		j.Geometry = shmem.GeometryFor(j.Ranks)
	}
	cards := make([]shmem.Card, j.Ranks)
	for rank := range cards {
		if j.Place != nil {
			cards[rank] = shmem.NewCard(rank, j.Place(rank), topology.Set{rank})
		} else {
			cards[rank] = shmem.NewCard(rank, topology.Here(), topology.Allowed())
		}
	}
	segment, err := shmem.Create(shmem.NewJob(), cards, j.Geometry)
	if err != nil {
		t.Fatal(err)
	}
	var ranks sync.WaitGroup
	for rank := range j.Ranks {
		e := p2p.NewEndpoint(segment, nil, rank, s)
		if j.Settings["GOMPI_YIELD_TIME"] == "" {
			e.Progress.Policy.Yielding = 0
		}
		ranks.Go(func() {
			body(e, &p2p.Channel{Context: e.WorldContext(), Rank: rank, Peers: group.Range(0, j.Ranks, 1)})
			for w := e.Progress.Waiter(); !e.Drained(); {
				w.Step()
			}
		})
	}
	ranks.Wait()
	if err := segment.Close(); err != nil {
		t.Error(err)
	}
}
