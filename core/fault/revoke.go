package fault

import (
	"gompi/core/errs"
	"gompi/core/group"
	"gompi/internal/door"
)

func errRevoked() error {
	return errs.New(errs.Revoked, "the communicator has been revoked; MPIX_Comm_shrink makes one that works")
}

func (m *Monitor) makeVoid(id ID, reason error) {
	if m.void[id] == nil {
		m.void[id], m.Troubled = reason, true
		m.Review()
	}
}

// Revoke makes every operation of the domain fail, here at once and on the other members when they hear
// of it. Agreements go on.
func (d *Domain) Revoke() {
	d.monitor.makeVoid(d.id, errRevoked())
	d.Relay()
	d.monitor.catchUp()
}

// Revoked reports whether this rank knows that the domain is revoked.
func (d *Domain) Revoked() bool { return d.current().revoked != nil }

// Relay passes a revocation on to this rank's neighbors: once, and again for each member that has failed
// since, which may not have done so. The owner of a domain calls it after every change.
func (d *Domain) Relay() {
	m := d.monitor
	if m.void[d.id] == nil || d.relayed > len(d.current().failed) {
		return
	}
	d.relayed = len(d.failed) + 1
	for p := range m.Neighbors(d.members()) {
		m.notify(p, noticeRevoked, d.id)
	}
}

// A question is a noticeQuiesce that has yet to be answered, and the process at its other end.
type question struct {
	id ID
	to group.Proc
}

// Quiesce returns when every other member is gone, or knows that the operations under a collective guard
// have failed. A rank that has given up such an operation calls it before it takes back memory that the
// others could reach directly. They need only be in some MPI call. It works behind either door.
func (g *Guard) Quiesce() { door.Ordinary(g.domain.quiesce) }

func (d *Domain) quiesce() {
	m, id, revoked := d.monitor, d.id+1, uint64(0)
	if d.Revoked() {
		revoked = 1
	}
	members := d.members()
	for _, p := range members.All() {
		if p != m.self {
			m.unanswered[question{id, p}] = true
			m.notify(p, noticeQuiesce, id, revoked)
		}
	}
	w := m.loop.Waiter()
	for _, p := range members.All() {
		for m.unanswered[question{id, p}] && !m.Gone(p) {
			w.Step()
		}
		delete(m.unanswered, question{id, p})
	}
}

// onQuiesce may answer before the observers have run, because they do so before any call goes on.
func (m *Monitor) onQuiesce(n notice) {
	if n.body[0] != 0 {
		m.makeVoid(n.id, errRevoked())
	} else {
		m.makeVoid(n.id, errs.New(errs.ProcFailed, "another rank has given up, because a process has failed"))
	}
	m.owed = append(m.owed, question{n.id, n.from})
	m.answer()
}

// answer sends the noticeQuiets that are owed. It must wait for any thread that is copying outside the
// engine lock, perhaps in the memory that the asker wants back.
func (m *Monitor) answer() {
	if door.AnyUnlocked() {
		m.loop.Schedule(&m.job)
		return
	}
	for _, q := range m.owed {
		m.notify(q.to, noticeQuiet, q.id)
	}
	m.owed = nil
}
