package profile

import (
	"cmp"
	"slices"
	"strings"

	"gompi/core/call"
	"gompi/diag"
	"gompi/internal/door"
	"gompi/internal/mem"
	"gompi/internal/ticks"
)

// mostSites bounds the size of a rank's report. The sites beyond it are summed by function.
const mostSites = 500

// A usage sums the calls of one function from one site on one object.
type usage struct {
	usageKey
	traits
	calls, bytes        int
	time, waiting       ticks.Ticks
	waitingInCollective ticks.Ticks
	computedBefore      ticks.Ticks
	waitingFor          door.Map[uint64, *delay] // by the rank
}

type usageKey struct {
	function *call.Function
	site     diag.Site
	object   *diag.Object
}

type delay struct {
	rank int
	time ticks.Ticks
}

// traits are what the profiler knows of a function by its name.
type traits struct {
	hidden     bool // The bindings for Fortran and C++ call it, and programs do not.
	polls      bool // Programs call it in a loop.
	collective bool // It waits for all the ranks of its object.
	starts     bool // It starts persistent requests.
}

func traitsOf(f *call.Function) traits {
	is := func(operations string) bool { return slices.Contains(strings.Fields(operations), f.Operation) }
	return traits{
		hidden: strings.HasPrefix(f.Name, "MPIX_Section_") || f.Name == "MPIX_Errhandler_set_thrower" || f.Name == "MPIX_Op_set_function",
		polls:  is("test testall testany testsome win_test parrived") || f.Form == call.Nonblocking && is("probe mprobe"),
		collective: f.Collective() || is(`finalize comm_disconnect win_fence win_free file_close file_set_view file_sync
			file_read_all file_write_all file_read_at_all file_write_at_all file_read_ordered file_write_ordered`),
		starts: is("start startall"),
	}
}

type usages struct {
	byKey map[usageKey]*usage
	// byAddresses finds a usage without hashing its site's text. A usage keeps its key's addresses in use.
	byAddresses door.Map[uint64, *usage]
}

func (all *usages) find(function *call.Function, site diag.Site, object *diag.Object) *usage {
	const odd, otherOdd = 0x9e3779b97f4a7c15, 0xc2b2ae3d27d4eb4f
	addresses := uint64(mem.OfString(string(site))) + uint64(mem.Of(function))*odd + uint64(mem.Of(object))*otherOdd
	if u, found := all.byAddresses.Get(addresses); found {
		return u
	}
	return all.findSlow(usageKey{function, site, object}, addresses)
}

func (all *usages) findSlow(key usageKey, addresses uint64) (u *usage) {
	door.Ordinary(func() {
		if u = all.byKey[key]; u != nil {
			return
		}
		if all.byKey == nil {
			all.byKey = map[usageKey]*usage{}
		}
		u = &usage{usageKey: key, traits: traitsOf(key.function)}
		all.byKey[key] = u
		all.byAddresses.Set(addresses, u)
	})
	return u
}

func (u *usage) addDelay(rank int, time ticks.Ticks) {
	d, _ := u.waitingFor.Get(uint64(rank))
	if d == nil {
		d = door.New[delay]()
		d.rank = rank
		u.waitingFor.Set(uint64(rank), d)
	}
	d.time += time
}

func (u *usage) add(other *usage) {
	u.calls, u.bytes, u.time = u.calls+other.calls, u.bytes+other.bytes, u.time+other.time
	u.waiting, u.waitingInCollective = u.waiting+other.waiting, u.waitingInCollective+other.waitingInCollective
	u.computedBefore += other.computedBefore
	for d := range other.waitingFor.Values() {
		u.addDelay(d.rank, d.time)
	}
}

func (all *usages) report(rate rate) (report []diag.Usage) {
	shown := slices.DeleteFunc(slices.Collect(all.byAddresses.Values()), func(u *usage) bool { return u.hidden })
	slices.SortFunc(shown, func(a, b *usage) int { return cmp.Compare(b.time, a.time) })
	var rest usages
	for _, u := range shown[min(len(shown), mostSites):] {
		rest.find(u.function, "", u.object).add(u)
	}
	for _, u := range slices.AppendSeq(shown[:min(len(shown), mostSites)], rest.byAddresses.Values()) {
		sum := diag.Usage{Function: u.function.Name, Site: u.site, Calls: u.calls, Bytes: u.bytes,
			Time: rate.duration(u.time), Waiting: rate.duration(u.waiting), WaitedInCollective: rate.duration(u.waitingInCollective)}
		if sum.ComputedBefore = rate.duration(u.computedBefore); u.object != nil {
			sum.Object = *u.object
		}
		for d := range u.waitingFor.Values() {
			sum.WaitedFor = append(sum.WaitedFor, diag.Delay{Rank: d.rank, Time: rate.duration(d.time)})
		}
		report = append(report, sum)
	}
	return report
}
