package fault

import (
	"gompi/core/group"
	"gompi/internal/door"
)

// An ID names a domain or an agreement, the same way in every process. A domain also owns the next ID,
// which stands for its collectives.
type ID uint64

// A Domain is the part of a communicator that failures affect. It works out its state from the monitor's
// when it is asked, so a monitor needs no list of domains, and a freed communicator's operations still fail.
type Domain struct {
	// Messages guards the program's messages, and Collectives all that needs every member.
	Messages, Collectives Guard

	monitor *Monitor
	id      ID
	parent  *Domain // whose revocation is this domain's too, or nil
	// sides are the two groups of an intercommunicator, in the same order for both, or else one group and nil.
	sides [2]*group.Group

	version  int          // of the monitor, when the fields below were brought up to date
	examined int          // how many of the monitor's failures
	failed   []group.Proc // the members among those, in the same order
	first    int          // the index of the first among the monitor's failures
	revoked  error
	broken   error // why no collective can complete

	acknowledged int // how many of failed
	relayed      int // see relay
}

// Init prepares the domain of a communicator whose messages go to peers. Only an intercommunicator has a
// second side. A domain must not be copied afterwards.
func (d *Domain) Init(m *Monitor, id ID, peers, firstSide, secondSide *group.Group) {
	d.monitor, d.id, d.sides = m, id, [2]*group.Group{firstSide, secondSide}
	d.Messages = Guard{monitor: m, domain: d, peers: peers}
	d.Collectives = Guard{monitor: m, domain: d, peers: peers, collective: true}
	if m.Troubled && m.void[id] != nil { // the notice was quicker than the constructor
		m.Review()
	}
}

// Follow has the domain revoked whenever another one is. That is how windows and files are revoked.
func (d *Domain) Follow(parent *Domain) { d.parent, d.version = parent, 0 }

// members returns both sides as one group.
func (d *Domain) members() *group.Group {
	if d.sides[1] == nil {
		return d.sides[0]
	}
	return d.sides[0].Union(d.sides[1])
}

func (d *Domain) contains(p group.Proc) bool {
	return d.sides[0].Contains(p) || d.sides[1] != nil && d.sides[1].Contains(p)
}

// current returns the domain, brought up to date. It works behind either door.
func (d *Domain) current() *Domain {
	if d.version != d.monitor.version {
		door.Ordinary(d.update)
	}
	return d
}

func (d *Domain) update() {
	m := d.monitor
	for d.version = m.version; d.examined < len(m.failures); d.examined++ {
		if p := m.failures[d.examined].proc; d.contains(p) {
			if d.failed = append(d.failed, p); len(d.failed) == 1 {
				d.first = d.examined
			}
		}
	}
	for ancestor := d; ancestor != nil && d.revoked == nil; ancestor = ancestor.parent {
		d.revoked = m.void[ancestor.id]
	}
	if d.broken == nil {
		d.broken = m.void[d.id+1]
	}
	if d.broken == nil && len(d.failed) > 0 && d.first < m.overdue {
		d.broken = m.exitOf(d.failed[0])
	}
}

// Failed returns the members that are known to have failed, in the order in which that became known.
func (d *Domain) Failed() *group.Group { return group.Of(d.current().failed) }

// Acknowledge acknowledges the first n of Failed, and returns how many are now acknowledged. Those no
// longer interrupt receives from any source, or count as an error in an agreement.
func (d *Domain) Acknowledge(n int) int {
	if n = min(n, len(d.current().failed)); n > d.acknowledged {
		d.acknowledged = n
		d.monitor.Review()
		d.monitor.catchUp() // so that the next wait does not find a receive still interrupted
	}
	return d.acknowledged
}

// Acknowledged returns the failed members that have been acknowledged.
func (d *Domain) Acknowledged() *group.Group { return group.Of(d.failed[:d.acknowledged]) }

// Harmed reports whether the domain is revoked or has lost a member. It works behind either door.
func (d *Domain) Harmed() bool {
	return d.monitor.Troubled && (d.current().revoked != nil || d.broken != nil || len(d.failed) > 0)
}
