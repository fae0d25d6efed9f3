package session

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gompi/fabric"
	"gompi/internal/door"
	"gompi/internal/hostname"
	"gompi/pmi"
)

// OpenProvider opens an endpoint of libfabric, on the interface whose index choose returns. It is called
// only for a job that spans hosts, or that meets one on another host.
type OpenProvider func(choose func([]fabric.Interface) (int, error)) (fabric.Provider, error)

const surveyKey, interfaceKey, endpointKey = "gompi-survey", "gompi-interface", "gompi-endpoint"

// chooseInterface has each host's first rank find out which interface reaches other hosts, and tell its
// neighbours. It takes two barriers.
func chooseInterface(launcher *pmi.Client, hosts []int, interfaces []fabric.Interface) (int, error) {
	var ip string
	var err error
	if first := slices.Index(hosts, hosts[launcher.Rank]); launcher.Rank == first {
		ip, err = survey(launcher, hosts, interfaces)
	} else if err = cmp.Or(launcher.Barrier(), launcher.Barrier()); err == nil {
		ip, err = launcher.Get(first, interfaceKey)
	}
	// The launcher may have given each rank a network card of its own.
	return max(slices.IndexFunc(interfaces, func(in fabric.Interface) bool { return in.IP == ip }), 0), err
}

// survey returns the IP address of the interface to use. It tries a few hosts, spread over the job.
func survey(launcher *pmi.Client, hosts []int, interfaces []fabric.Interface) (string, error) {
	const mostTried = 4
	s := fabric.NewSurvey(interfaces)
	defer s.Close()
	err := cmp.Or(launcher.Put(surveyKey, s.Card), launcher.Barrier())
	others := slices.Max(hosts)
	cards := make([]string, min(others, mostTried))
	for i := 0; i < len(cards) && err == nil; i++ {
		host := (hosts[launcher.Rank] + 1 + i*others/len(cards)) % (others + 1)
		cards[i], err = launcher.Get(slices.Index(hosts, host), surveyKey)
	}
	if err != nil {
		return "", err
	}
	ip := interfaces[s.Choose(cards)].IP
	return ip, cmp.Or(launcher.Put(interfaceKey, ip), launcher.Barrier())
}

// announceEndpoint opens the provider, and puts its address where the next barrier will show it.
func announceEndpoint(launcher *pmi.Client, hosts []int, o *opener) (fabric.Provider, error) {
	provider, err := o.open(func(interfaces []fabric.Interface) (int, error) { return chooseInterface(launcher, hosts, interfaces) })
	if err != nil {
		return nil, fmt.Errorf("the job spans hosts, but %w", err)
	}
	facts := provider.Facts()
	card := strings.Join([]string{hostname.Here(), facts.Name, string(facts.Address)}, "\n")
	return provider, launcher.Put(endpointKey, card)
}

func openEndpoint(launcher *pmi.Client, provider fabric.Provider, job uint64, tolerant bool) (*fabric.Endpoint, error) {
	lookUp := func(rank int) (string, []byte, error) {
		card, err := launcher.Get(rank, endpointKey)
		fields := strings.SplitN(card, "\n", 3)
		switch ours := provider.Facts().Name; {
		case err != nil:
			return "", nil, err
		case len(fields) != 3:
			return "", nil, errors.New("it runs another release of gompi")
		case fields[1] != ours:
			return "", nil, fmt.Errorf("%s uses the provider %s, and this host %s; choose one with FI_PROVIDER", fields[0], fields[1], ours)
		}
		return fields[0], []byte(fields[2]), nil
	}
	return fabric.Open(provider, fabric.Job{
		ID: job, Rank: launcher.Rank, Size: launcher.Size, LookUp: lookUp, Tolerant: tolerant,
		Fail: abortJob,
	})
}

func abortJob(message string) { door.Abort(1, message) }

// dismissAtExit is for a program that uses sessions, and so may open another at any time: leaving the
// network is final, and waits for all other ranks.
func (r *Rank) dismissAtExit() {
	if r.awaitsExit {
		return
	}
	r.awaitsExit = true
	door.AtSuccessfulExit(func() {
		if r.exiting = true; r.users > 0 {
			return // a later exit handler may yet finalize
		}
		if err := r.dismiss(); err != nil {
			door.Abort(1, err.Error())
		}
	})
}
