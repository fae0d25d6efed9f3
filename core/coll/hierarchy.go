package coll

import (
	"gompi/core/group"
	"gompi/core/p2p"
	"gompi/internal/door"
)

// A site says where a process runs, from the coarsest division to the finest.
type site [3]int

const (
	siteHost = iota
	siteNode
	siteL3
)

// A shape is how a team lies on the machines. Each rank works it out alone, at the team's first
// collective, and all agree on what concerns more than one of them.
type shape struct {
	known   bool
	oneJob  bool
	distant bool // not all ranks share memory
	// levels divides the team, then this rank's part of it, and so on down to single ranks. It is
	// nil if the first division already gives those.
	levels []level
	// near is the ranks that share this one's L3 cache, if there are levels and such ranks. They are
	// the last level.
	near *Team
}

// A level divides some ranks into parts, each of which is led by its lowest rank.
type level struct {
	leaders []int
	partOf  []int32 // by rank of the team; -1 for those outside the level
	distant bool
}

// surveyed returns the team, with its shape known.
func (t *Team) surveyed() *Team {
	if !t.known {
		t.survey()
	}
	return t
}

func (t *Team) survey() {
	e, members := t.pool, t.channel.Peers
	t.known, t.oneJob = true, true
	if t.Inter() || e.compact.Covers(members) {
		return
	}
	here, uniform := t.site(t.Rank()), true
	for rank := range t.size {
		s := t.site(rank)
		t.oneJob = t.oneJob && s[siteHost] >= 0
		t.distant = t.distant || s[siteHost] != here[siteHost]
		uniform = uniform && s[siteNode] == here[siteNode] && s[siteL3] == here[siteL3]
	}
	switch compact := uniform && !t.distant; {
	case compact && t.size > e.compact.Size():
		e.compact = members
	case !compact && t.oneJob && e.messages.Settings.CollHierarchy:
		door.Ordinary(t.divide)
	}
}

// site tells the inside of this host alone. That of the others is their own ranks' business.
func (t *Team) site(rank int) site {
	messages, proc := t.pool.messages, t.channel.Peers.Proc(rank)
	host := messages.HostOf(proc)
	if host != messages.Self().Host {
		return site{siteHost: host}
	}
	place := &messages.Card(proc).Place
	return site{host, int(place.Node), int(place.L3)}
}

func (t *Team) divide() {
	ranks := make([]int, t.size)
	for rank := range ranks {
		ranks[rank] = rank
	}
	for division := range len(site{}) {
		ranks = t.addLevel(ranks, division == siteHost, func(rank int) int { return t.site(rank)[division] })
	}
	t.addLevel(ranks, false, func(rank int) int { return rank })

	if len(t.levels[0].leaders) == t.size {
		t.levels = nil
	} else if len(ranks) > 1 {
		procs := make([]group.Proc, len(ranks))
		for i, rank := range ranks {
			procs[i] = t.channel.Peers.Proc(rank)
		}
		me := int(t.levels[len(t.levels)-1].partOf[t.Rank()])
		near := group.Of(procs)
		t.near = t.pool.NewTeam(p2p.Channel{Context: t.channel.Context.Derive(saltNear), Rank: me, Peers: near, Guard: t.channel.Guard.Among(near)})
	}
}

// addLevel divides ranks by a key, unless they all have the same, and returns this rank's part.
func (t *Team) addLevel(ranks []int, distant bool, key func(rank int) int) (own []int) {
	l := level{partOf: make([]int32, t.size), distant: distant}
	for rank := range l.partOf {
		l.partOf[rank] = -1
	}
	parts := map[int]int32{}
	for _, rank := range ranks {
		k := key(rank)
		if _, seen := parts[k]; !seen {
			parts[k] = int32(len(l.leaders))
			l.leaders = append(l.leaders, rank)
		}
		l.partOf[rank] = parts[k]
		if k == key(t.Rank()) {
			own = append(own, rank)
		}
	}
	if len(l.leaders) > 1 {
		t.levels = append(t.levels, l)
	}
	return own
}

// subgroup returns the leaders of a level, and whether this rank is one. The root leads every part
// that it is in, so that data never takes a detour to reach it.
func (t *Team) subgroup(depth, root int) (c subgroup, member bool) {
	l := &t.levels[depth]
	c = subgroup{size: len(l.leaders), me: int(l.partOf[t.Rank()]), leaders: l.leaders, rootRank: l.leaders[0], distant: l.distant}
	if part := l.partOf[root]; part >= 0 {
		c.root, c.rootRank = int(part), root
	}
	return c, c.rank(c.me) == t.Rank()
}

// nearRoot returns the rank of the near team that leads it in an operation with this root.
func (t *Team) nearRoot(root int) int { return max(int(t.levels[len(t.levels)-1].partOf[root]), 0) }
