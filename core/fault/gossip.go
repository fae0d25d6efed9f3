package fault

import (
	"iter"

	"gompi/core/group"
)

// nearby is how many of the following ranks a process tells directly. Beyond them the distance doubles.
const nearby = 32

// Neighbors yields the members that this process passes news on to: of those that are not gone, the
// next 32 after it, and then the 64th, the 128th and so on. If each member does the same when it hears the
// news, and again when a member fails, every survivor hears it, in a logarithmic number of steps.
func (m *Monitor) Neighbors(members *group.Group) iter.Seq[group.Proc] {
	return func(yield func(group.Proc) bool) {
		me, distance := members.Rank(m.self), 0
		for step := 1; step < members.Size(); step++ {
			p := members.Proc((me + step) % members.Size())
			if m.Gone(p) {
				continue
			}
			if distance++; (distance <= nearby || distance&(distance-1) == 0) && !yield(p) {
				return
			}
		}
	}
}

// gossip spreads the news of failures through a job that spans hosts, where no rank can see them all.
type gossip struct {
	audience *group.Group // the job, or nil if it is on one host
	told     int          // how many failures the neighbors have heard of
}

// Gossip has the ranks of a job tell each other of the failures among them.
func (m *Monitor) Gossip(job *group.Group) { m.audience = job }

// spreadFailures sends the whole list, since a failure may have given this rank new neighbors.
func (m *Monitor) spreadFailures() {
	if m.audience == nil || m.told == len(m.failures) {
		return
	}
	m.told = len(m.failures)
	var ranks []uint64
	for _, f := range m.failures {
		if m.audience.Contains(f.proc) {
			ranks = append(ranks, uint64(f.proc))
		}
	}
	for p := range m.Neighbors(m.audience) {
		m.notify(p, noticeFailures, 0, ranks...)
	}
}

func (m *Monitor) onFailures(n notice) {
	for _, rank := range n.body {
		m.Fail(group.Proc(rank))
	}
}
