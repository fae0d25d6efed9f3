package fault

import (
	"math"
	"slices"

	"gompi/core/errs"
	"gompi/core/group"
)

// An agreement is a uniform consensus: all members that decide do so on the same value, even those that
// die next. It tolerates any number of failures. The coordinator is the first member that is not gone.
//
//  1. Every member sends the coordinator its vote, and does so again if the coordinator changes.
//  2. The coordinator combines the votes of all that are not gone, and proposes the result.
//  3. When all of those have accepted it, the coordinator commits it, and they decide.
//
// Nobody decides before every survivor holds the proposal. So a new coordinator that holds one proposes it
// again, and one that holds none knows that nobody has decided, and starts afresh.
//
// A member forgets an agreement when it decides. A proposal or a late vote shows that every survivor has
// voted, so one for an unknown agreement must be for a forgotten one, and is answered without any state.
//
// Cost: 4 rounds, in each of which the coordinator sends or receives n-1 notices; 2 where no process may fail.
type agreement struct {
	monitor *Monitor
	id      ID
	members *group.Group // nil until this rank takes part; votes may come sooner
	decided func(*ballot)

	own         *ballot
	proposal    *ballot // the last that this rank has made or accepted
	coordinator int     // the rank that has our vote or our acceptance, or -1

	// The coordinator's state.
	votes    map[group.Proc]*ballot
	accepted map[group.Proc]bool // nil until it has proposed
	awaited  int                 // the members before this one have answered in the current round
}

// An Outcome is the result of an agreement, which is the same on all members of a side.
type Outcome struct {
	// Flag is the bitwise AND of the flags of the members that took part; in an intercommunicator, of
	// those on the other side.
	Flag int
	// Failed has every member that did not take part, and all whose failure any member knew of before.
	Failed *group.Group
	// Err is not nil if some member had not acknowledged one of those.
	Err error
}

// Agree starts an agreement of all members, which give it the same new ID. It does not wait. The progress
// loop calls decided, unless Agree itself does.
func (d *Domain) Agree(id ID, flag int, decided func(Outcome)) {
	m, members, side := d.monitor, d.members(), 0
	if !d.sides[0].Contains(m.self) {
		side = 1
	}
	own := &ballot{flags: [2]uint64{math.MaxUint64, math.MaxUint64}}
	own.flags[side] = uint64(flag)
	for i, p := range d.current().failed {
		if own.addFailed(uint64(members.Rank(p))); i < d.acknowledged {
			own.acknowledged = append(own.acknowledged, uint64(members.Rank(p)))
		}
	}
	slices.Sort(own.acknowledged)
	if d.sides[1] != nil {
		side = 1 - side
	}
	a := m.agreement(id)
	a.members, a.own = members, own
	a.decided = func(b *ballot) { decided(m.outcome(b, members, side)) }
	a.advance()
}

// outcome also takes note of the failures, so that the program can acknowledge what it was told of.
func (m *Monitor) outcome(b *ballot, members *group.Group, side int) Outcome {
	failed := make([]group.Proc, len(b.failed))
	for i, rank := range b.failed {
		failed[i] = members.Proc(int(rank))
		m.Fail(failed[i])
	}
	o := Outcome{Flag: int(b.flags[side]), Failed: group.Of(failed)}
	if unknown := len(b.failed) - len(b.acknowledged); unknown > 0 {
		o.Err = errs.New(errs.ProcFailed, "not every rank has acknowledged %d of the failures; call MPIX_Comm_ack_failed", unknown)
	}
	return o
}

func (m *Monitor) agreement(id ID) *agreement {
	if m.agreements[id] == nil {
		m.agreements[id] = &agreement{monitor: m, id: id, coordinator: -1, votes: map[group.Proc]*ballot{}}
	}
	return m.agreements[id]
}

// advance does whatever the last notice or failure has made possible.
func (a *agreement) advance() {
	if a.members == nil {
		return
	}
	m, first := a.monitor, max(a.coordinator, 0)
	for m.Gone(a.members.Proc(first)) {
		first++
	}
	changed := first != a.coordinator
	switch a.coordinator = first; {
	case a.members.Proc(first) == m.self:
		a.coordinate()
	case !changed:
	case a.proposal == nil:
		m.notify(a.members.Proc(first), noticeVote, a.id, a.own.encode()...)
	default:
		m.notify(a.members.Proc(first), noticeLateVote, a.id, a.own.encode()...)
	}
}

func (a *agreement) coordinate() {
	if a.proposal == nil {
		if !a.heardFromAll(func(p group.Proc) bool { return a.votes[p] != nil }) {
			return
		}
		a.proposal = a.tally()
	}
	if a.accepted == nil && a.monitor.Tolerant {
		a.accepted, a.awaited = map[group.Proc]bool{}, 0
		a.tellAll(noticePropose)
	}
	if a.heardFromAll(func(p group.Proc) bool { return a.accepted[p] }) {
		a.tellAll(noticeCommit)
		a.decide()
	}
}

func (a *agreement) heardFromAll(answered func(group.Proc) bool) bool {
	for ; a.awaited < a.members.Size(); a.awaited++ {
		if p := a.members.Proc(a.awaited); p != a.monitor.self && !answered(p) && !a.monitor.Gone(p) {
			return false
		}
	}
	return true
}

// tally counts the vote of a member that has failed since, and counts that member as failed too.
func (a *agreement) tally() *ballot {
	for rank, p := range a.members.All() {
		if vote := a.votes[p]; vote != nil {
			a.own.merge(vote)
		}
		if a.monitor.hasFailed(p) || a.votes[p] == nil && p != a.monitor.self {
			a.own.addFailed(uint64(rank))
		}
	}
	return a.own
}

func (a *agreement) tellAll(kind uint64) {
	body := a.proposal.encode()
	for _, p := range a.members.All() {
		a.monitor.notify(p, kind, a.id, body...)
	}
}

func (a *agreement) decide() {
	delete(a.monitor.agreements, a.id)
	a.decided(a.proposal)
}

func (m *Monitor) onAgreement(n notice) {
	a := m.agreements[n.id]
	switch {
	case m.Gone(n.from) && n.kind != noticeCommit:
	case a != nil || n.kind == noticeVote:
		m.agreement(n.id).handle(n)
	case n.kind == noticePropose:
		m.notify(n.from, noticeAccept, n.id)
	case n.kind == noticeLateVote:
		m.notify(n.from, noticeCommit, n.id)
	}
}

func (a *agreement) handle(n notice) {
	switch n.kind {
	case noticeVote, noticeLateVote:
		a.votes[n.from] = decodeBallot(n.body)
		a.advance()
	case noticePropose:
		// The sender may know of a coordinator's failure before this rank does. Once this rank has
		// turned to a later coordinator, an earlier one's proposal is out of date.
		if rank := a.members.Rank(n.from); rank >= a.coordinator {
			a.coordinator, a.proposal = rank, decodeBallot(n.body)
			a.monitor.notify(n.from, noticeAccept, a.id)
		}
	case noticeAccept:
		a.accepted[n.from] = true
		a.advance()
	case noticeCommit:
		if len(n.body) > 0 {
			a.proposal = decodeBallot(n.body)
		}
		if len(a.votes) > 0 || a.accepted != nil { // others have turned to this rank, and wait for it
			a.tellAll(noticeCommit)
		}
		a.decide()
	}
}
