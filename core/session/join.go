package session

import (
	"errors"
	"slices"
	"time"

	"gompi/core/p2p"
	"gompi/fabric"
	"gompi/internal/door"
	"gompi/internal/mem"
	"gompi/pmi"
	"gompi/shmem"
	"gompi/shmem/topology"
)

const cardKey, handoverKey = "gompi-card", "gompi-handover"

// join returns this host's segment of the job that the launcher started, or of a job of one rank,
// and the network if the job spans hosts.
//
// Every rank publishes its card. After the launcher's barrier, each host's first rank reads its
// neighbours' cards, makes the segment and hands it out, so a host starts in time linear in its ranks.
func join(launcher *pmi.Client, open *opener, tolerant bool) (*shmem.Segment, *p2p.Network, error) {
	rank, size := 0, 1
	if launcher != nil {
		rank, size = launcher.Rank, launcher.Size
	}
	cpus := topology.Allowed()
	card := shmem.NewCard(rank, topology.Locate(topology.System, cpus), cpus)
	if size == 1 {
		segment, err := shmem.Create(shmem.NewJob(), []shmem.Card{card}, shmem.GeometryFor(1))
		return segment, nil, err
	}
	shmem.AdmitSiblings()
	if launcher.Ours {
		segment, err := share(launcher, card)
		return segment, nil, err
	}
	hosts, err := launcher.Hosts()
	if err != nil {
		return nil, nil, err
	}
	var provider fabric.Provider
	if slices.Max(hosts) > 0 {
		if provider, err = announceEndpoint(launcher, hosts, open); err != nil {
			return nil, nil, err
		}
	}
	var segment *shmem.Segment
	if first := slices.Index(hosts, hosts[rank]); rank == first {
		segment, err = lead(launcher, card, hosts)
	} else {
		segment, err = follow(launcher, card, first)
	}
	if err != nil || provider == nil {
		return segment, nil, err
	}
	endpoint, err := openEndpoint(launcher, provider, segment.Job(), tolerant)
	return segment, &p2p.Network{Endpoint: endpoint, Hosts: hosts}, err
}

// share is for gompi's launcher, which gives all ranks the segment's file itself.
func share(launcher *pmi.Client, own shmem.Card) (segment *shmem.Segment, err error) {
	if err := launcher.Put(cardKey, string(mem.View(&own))); err != nil {
		return nil, err
	}
	fd, err := launcher.BarrierWithMemory()
	if err != nil {
		return nil, err
	}
	if launcher.Rank != 0 {
		if err := launcher.Barrier(); err != nil {
			return nil, err
		}
		return shmem.Open(fd)
	}
	cards, err := collectCards(launcher, own, make([]int, launcher.Size))
	if err == nil {
		segment, err = shmem.CreateIn(fd, shmem.NewJob(), cards, shmem.GeometryFor(len(cards)))
	}
	if err != nil {
		return nil, err
	}
	return segment, launcher.Barrier()
}

func lead(launcher *pmi.Client, own shmem.Card, hosts []int) (segment *shmem.Segment, err error) {
	// The number of rank 0's handover is also that of the job.
	job := shmem.NewJob()
	handover, err := shmem.Listen(job)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, handover.Close()) }()
	if err := publish(launcher, handoverKey, job); err != nil {
		return nil, err
	}
	if launcher.Rank != 0 {
		if job, err = lookUp[uint64](launcher, 0, handoverKey); err != nil {
			return nil, err
		}
	}
	cards, err := collectCards(launcher, own, hosts)
	if err != nil {
		return nil, err
	}
	if segment, err = shmem.Create(job, cards, shmem.GeometryFor(len(cards))); err != nil {
		return nil, err
	}
	return segment, yieldBlame(handover.Serve(segment))
}

// collectCards is for a host's first rank.
func collectCards(launcher *pmi.Client, own shmem.Card, hosts []int) ([]shmem.Card, error) {
	own.Quota = topology.Quota(topology.System)
	cards := []shmem.Card{own}
	for rank := launcher.Rank + 1; rank < launcher.Size; rank++ {
		if hosts[rank] != hosts[launcher.Rank] {
			continue
		}
		card, err := lookUp[shmem.Card](launcher, rank, cardKey)
		if err != nil {
			return nil, err
		}
		cards = append(cards, card)
	}
	return cards, nil
}

func follow(launcher *pmi.Client, own shmem.Card, leader int) (*shmem.Segment, error) {
	if err := publish(launcher, cardKey, own); err != nil {
		return nil, err
	}
	handover, err := lookUp[uint64](launcher, leader, handoverKey)
	if err != nil {
		return nil, err
	}
	segment, err := shmem.Fetch(handover)
	return segment, yieldBlame(err)
}

// yieldBlame delays an error that most likely means that another rank has died. The launcher reports
// the first failure that it hears of, and that should be the cause.
func yieldBlame(err error) error {
	if err != nil {
		door.Pause(time.Second)
	}
	return err
}

// publish puts a value that has no pointers, and waits until all ranks have put theirs.
func publish[T any](launcher *pmi.Client, key string, value T) error {
	if err := launcher.Put(key, string(mem.View(&value))); err != nil {
		return err
	}
	return launcher.Barrier()
}

func lookUp[T any](launcher *pmi.Client, rank int, key string) (value T, err error) {
	text, err := launcher.Get(rank, key)
	if err == nil && len(text) != mem.SizeOf[T]() {
		err = errors.New("the ranks run different releases of gompi")
	}
	copy(mem.View(&value), text)
	return value, err
}
