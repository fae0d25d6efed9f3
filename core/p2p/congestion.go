package p2p

import "gompi/internal/door"

// fairShare is how much of the limit on unexpected messages one sender may always use. Together
// the senders can thus hold a rank to twice the limit, plus what is in the rings.
func (e *Endpoint) fairShare() int { return e.unexpectedLimit() / len(e.peers) }

// pushBack is called when the rank holds too much. A rank never pushes back on itself, as nobody
// else could post the receives that it would wait for.
func (e *Endpoint) pushBack(p *Peer) {
	if e.Counters.UnexpectedBytes > e.unexpectedLimit() && p.held > e.fairShare() && p != e.self {
		p.setCongested(true)
		e.congested = door.Append(e.congested, p)
	}
}

// relent lets senders be eager again once what they were stopped for is half gone.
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
