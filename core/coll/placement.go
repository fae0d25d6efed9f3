package coll

import (
	"slices"

	"gompi/core/coll/tree"
	"gompi/core/group"
	"gompi/internal/door"
)

// A placement says how a team lies on the machines. Each rank works it out for itself, with no messages, at the
// team's first collective.
type placement struct {
	known   bool
	oneJob  bool // no rank was spawned or connected
	distant bool // the ranks are on several hosts
	// levels is the hierarchy that schedules follow. The first level divides the whole team, each further one
	// divides this rank's part of the level before, and the last gives single ranks. A division that would give
	// just one part is left out. If the first already gives single ranks, there is no hierarchy and levels is nil.
	levels []level
	// onHost is the team of the ranks on this host, if there are several and the hierarchy spans hosts.
	onHost *Team
}

// A level divides some ranks into parts, such as hosts or NUMA nodes.
type level struct {
	leaders []int   // the lowest rank of each part
	partOf  []int32 // by rank of the team; -1 for the ranks that this level does not cover
	distant bool    // the parts are hosts
}

// located returns the team, with its placement known.
func (t *Team) located() *Team {
	if !t.known {
		t.locate()
	}
	return t
}

func (t *Team) locate() {
	pool, members := t.pool, t.channel.Peers
	t.known, t.oneJob = true, true
	if t.Inter() || pool.oneCache.Covers(members) {
		return
	}
	here, oneCache := t.site(t.Rank()), true
	for rank := range t.size {
		s := t.site(rank)
		t.oneJob = t.oneJob && s[tree.Host] >= 0
		t.distant = t.distant || s[tree.Host] != here[tree.Host]
		oneCache = oneCache && s == here
	}
	switch {
	case oneCache && t.size > pool.oneCache.Size():
		pool.oneCache = members
	case !oneCache && t.oneJob && pool.messages.Settings.CollHierarchy:
		door.Ordinary(t.buildLevels)
	}
}

// site returns where a rank runs. Of a rank on another host, this one knows only the host, and needs no more.
func (t *Team) site(rank int) tree.Site {
	messages, proc := t.pool.messages, t.channel.Peers.Proc(rank)
	host := messages.HostOf(proc)
	if host != messages.Self().Host {
		return tree.Site{tree.Host: host}
	}
	place := &messages.Card(proc).Place
	return tree.Site{host, int(place.Socket), int(place.Node), int(place.L3)}
}

func (t *Team) buildLevels() {
	ranks := make([]int, t.size)
	for rank := range ranks {
		ranks[rank] = rank
	}
	var onHost []int
	for division := range tree.Divisions {
		if ranks = t.addLevel(tree.Divide(ranks, division, t.site), division == tree.Host); division == tree.Host {
			onHost = ranks
		}
	}
	t.addLevel(slices.Collect(slices.Chunk(ranks, 1)), false)
	if len(t.levels[0].leaders) == t.size {
		t.levels = nil
	} else if t.distant && len(onHost) > 1 {
		procs := make([]group.Proc, len(onHost))
		for i, rank := range onHost {
			procs[i] = t.channel.Peers.Proc(rank)
		}
		ch := t.channel
		ch.Context, ch.Rank, ch.Peers = ch.Context.Derive(saltOnHost), slices.Index(onHost, t.Rank()), group.Of(procs)
		ch.Guard = ch.Guard.Among(ch.Peers)
		t.onHost = t.pool.NewTeam(ch)
	}
}

// addLevel appends a level, unless it has only one part, and returns the part that holds this rank.
func (t *Team) addLevel(parts [][]int, distant bool) []int {
	if len(parts) == 1 {
		return parts[0]
	}
	l := level{partOf: slices.Repeat([]int32{-1}, t.size), distant: distant}
	for i, part := range parts {
		l.leaders = append(l.leaders, part[0])
		for _, rank := range part {
			l.partOf[rank] = int32(i)
		}
	}
	t.levels = append(t.levels, l)
	return parts[l.partOf[t.Rank()]]
}

// leadersAt returns the leaders of the parts of a level, and whether this rank is one. The root takes over
// as the leader of its own part, so that data never makes a detour to reach it.
func (t *Team) leadersAt(depth, root int) (g subgroup, member bool) {
	l := &t.levels[depth]
	g = subgroup{size: len(l.leaders), me: int(l.partOf[t.Rank()]), ranks: l.leaders, rootRank: l.leaders[0], distant: l.distant}
	if part := l.partOf[root]; part >= 0 {
		g.root, g.rootRank = int(part), root
	}
	return g, g.rank(g.me) == t.Rank()
}
