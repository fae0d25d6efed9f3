package fabric

import (
	"fmt"
	"time"
)

// TickInterval is how often Tick is to be called.
const TickInterval = 250 * time.Millisecond

// Tick gives up on each peer that this rank talks to and that has been silent for the timeout. A cut link
// reports nothing by itself, so a peer that has been quiet for a third of that is asked for a sign.
//
// Silence is counted in ticks and not by the clock, so a job that is suspended as a whole survives.
func (e *Endpoint) Tick(timeout time.Duration) {
	limit := max(int(timeout/TickInterval), 3)
	for _, l := range e.links {
		l.silence++
		switch {
		case l.closed:
		case l.silence > limit:
			l.lose(fmt.Sprintf("nothing has come from it for %v. If it was only stopped, raise GOMPI_PEER_TIMEOUT", timeout))
		case l.silence == limit/3:
			l.report(true)
		}
	}
}

// Watch has Tick watch the peer, even if the two never exchange a message.
func (l *Link) Watch() { l.resolve() }

func (l *Link) lose(why string) {
	switch e := l.endpoint; {
	case !e.job.Tolerant && !l.Foreign():
		e.fail(fmt.Sprintf("lost %s: %s", l, why))
	case !l.lost:
		l.lost, e.lost = true, append(e.lost, l.Rank)
	}
}

// Lost returns a newly lost peer, if there is one whose loss does not end the job. The caller should close its link.
func (e *Endpoint) Lost() (rank int, ok bool) {
	if len(e.lost) == 0 {
		return 0, false
	}
	rank, e.lost = e.lost[0], e.lost[1:]
	return rank, true
}

// Close stops all traffic with the peer for good, even if it turns out to be alive. The packets that the
// provider still holds for it stay there. The link must have no bulk transfer under way.
func (l *Link) Close() {
	for o := l.waiting.take(); o != nil; o = l.waiting.take() {
		o.release()
	}
	l.endpoint.inFlight -= l.inFlight
	l.closed, l.inFlight = true, 0
}
