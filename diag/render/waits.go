package render

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"gompi/diag"
)

// mostWaits is the rows of waits that a page holds.
const mostWaits = 100

// A Wait says who waited for whom, and in which call.
type Wait struct {
	Waiters string `json:"waiters"` // such as "ranks 0-2"
	Late    string `json:"late"`
	Call
	Time time.Duration `json:"time"` // summed over the waiters
}

type waitKey struct {
	site *Site
	late string
}

// waitTable holds the time that each rank has waited.
type waitTable map[waitKey]map[int]time.Duration

func (t waitTable) add(site *Site, late string, waiter int, waited time.Duration) {
	key := waitKey{site, late}
	if t[key] == nil {
		t[key] = map[int]time.Duration{}
	}
	t[key][waiter] += waited
}

func findWaits(profiles []*diag.Profile, sites namedSites) []Wait {
	table := waitTable{}
	for rank, u := range usages(profiles) {
		for _, d := range u.WaitedFor {
			table.add(sites[keyOf(u)], diag.Ranks([]int{d.Rank}), rank, d.Time)
		}
	}
	for _, c := range collectives(profiles) {
		c.blame(sites, table)
	}
	waits := []Wait{}
	for key, byWaiter := range table {
		w := Wait{Waiters: diag.Ranks(slices.Sorted(maps.Keys(byWaiter))), Late: key.late, Call: key.site.Call}
		for _, waited := range byWaiter {
			w.Time += waited
		}
		waits = append(waits, w)
	}
	slices.SortFunc(waits, func(a, b Wait) int { return cmp.Or(cmp.Compare(b.Time, a.Time), cmp.Compare(a.Late, b.Late)) })
	return waits[:min(len(waits), mostWaits)]
}

// A collective holds, by rank, the usages in which ranks have met.
type collective map[int][]*diag.Usage

type collectiveKey struct {
	function string
	size     int
	digest   uint64
	site     diag.Site
}

// collectives puts together the usages of one function among the same ranks. It keeps sites apart
// where all those ranks have used them, and pools the others, as where only the root takes a branch.
func collectives(profiles []*diag.Profile) (complete []collective) {
	bySite, pooled := map[collectiveKey]collective{}, map[collectiveKey]collective{}
	add := func(to map[collectiveKey]collective, key collectiveKey, rank int, u ...*diag.Usage) {
		if to[key] == nil {
			to[key] = collective{}
		}
		to[key][rank] = append(to[key][rank], u...)
	}
	for rank, u := range usages(profiles) {
		// A call without an object, such as MPI_Finalize, involves the whole job.
		add(bySite, collectiveKey{u.Function, cmp.Or(u.Object.Size, len(profiles)), u.Object.Digest, u.Site}, rank, u)
	}
	for key, c := range bySite {
		if len(c) == key.size {
			complete = append(complete, c)
			continue
		}
		key.site = ""
		for rank, u := range c {
			add(pooled, key, rank, u...)
		}
	}
	for key, c := range pooled {
		if len(c) == key.size {
			complete = append(complete, c)
		}
	}
	return complete
}

// blame finds the ranks that came late, which are those that waited least. What they too have waited is
// the cost of the operation, or comes from another rank being late each time, so nobody is blamed for it.
func (c collective) blame(sites namedSites, table waitTable) {
	waited, computed := map[int]time.Duration{}, map[int]time.Duration{}
	for rank, usages := range c {
		for _, u := range usages {
			waited[rank] += u.WaitedInCollective
			computed[rank] += u.ComputedBefore
		}
	}
	times := slices.Collect(maps.Values(waited))
	least, spread := slices.Min(times), slices.Max(times)-slices.Min(times)
	if spread == 0 {
		return
	}
	hardlyWaited := func(rank int) bool { return waited[rank]-least <= spread/10 }
	late := slices.DeleteFunc(slices.Sorted(maps.Keys(c)), func(rank int) bool { return !hardlyWaited(rank) })
	// In a reduction to a root, most ranks never wait. Of those, the late ones have computed longest.
	longest := computed[slices.MaxFunc(late, func(a, b int) int { return cmp.Compare(computed[a], computed[b]) })]
	blamed := diag.Ranks(slices.DeleteFunc(late, func(rank int) bool { return computed[rank] < longest-spread/2 }))
	for rank, usages := range c {
		for _, u := range usages {
			if !hardlyWaited(rank) && u.WaitedInCollective > 0 {
				share := float64(u.WaitedInCollective) / float64(waited[rank])
				table.add(sites[keyOf(u)], blamed, rank, time.Duration(share*float64(waited[rank]-least)))
			}
		}
	}
}
