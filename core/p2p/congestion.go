package p2p

import "gompi/internal/door"

// fairShare returns how many bytes of unexpected messages a sender may always have here, even above
// the limit. A rank thus holds at most twice its limit, plus what is in its rings.
func (e *Endpoint) fairShare() int { return e.unexpectedLimit() / len(e.peers) }

// pushBack puts a sender under back-pressure, if the rank holds too much and that sender has more
// than its share. It never does so to the rank itself, which could not post receives while its send
// waits.
func (e *Endpoint) pushBack(p *Peer) {
	if e.Counters.UnexpectedBytes > e.unexpectedLimit() && p.held > e.fairShare() && p != e.self {
		p.setCongested(true)
		e.congested = door.Append(e.congested, p)
	}
}

// easeBackPressure is called when a message from drained has been freed. It releases that sender
// once it is down to half its share, and all senders once the rank is down to half its limit.
func (e *Endpoint) easeBackPressure(drained *Peer) {
	all := e.Counters.UnexpectedBytes <= e.unexpectedLimit()/2
	if !all && (!drained.congested || drained.held > e.fairShare()/2) {
		return
	}
	kept := 0
	for _, p := range e.congested {
		if all || p == drained {
			p.setCongested(false)
		} else {
			e.congested[kept] = p
			kept++
		}
	}
	e.congested = e.congested[:kept]
}
