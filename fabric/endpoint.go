package fabric

import (
	"fmt"

	"gompi/internal/door"
	"gompi/internal/mem"
)

const (
	// postedReceives is how many packets the provider can take in without buffers of its own.
	postedReceives = slabLength
	reapLength     = 16
)

// A Job is what an endpoint needs to know of the job that it serves.
type Job struct {
	ID         uint64
	Rank, Size int
	// LookUp returns a rank's host name and the address of its endpoint.
	LookUp func(rank int) (host string, address []byte, err error)
	// Fail ends the job with a message. It does not return.
	Fail func(message string)
	// Tolerant says that the loss of a peer closes its link, where it would otherwise end the job.
	Tolerant bool
}

// An Endpoint is one rank's connection to the ranks of other hosts.
type Endpoint struct {
	// Dropped counts the packets that came from outside the job.
	Dropped int

	provider Provider
	facts    Facts
	job      Job
	links    []*Link
	byRank   []*Link
	foreign  map[identity]*Link
	stalled  []*Link // those with operations that the provider has yet to take

	lost []int // the ranks that Lost has yet to return

	operations  []*operation
	packets     pool
	reports     pool
	bulks       pool
	completions mem.Addr
	unposted    queue // receives
	arrived     queue // packets, in the order of their links
	finished    queue // bulk transfers
	inFlight    int   // sends and bulk receives
	tags        uint64
	leaving     bool
}

// Open returns an endpoint that is ready to receive.
func Open(provider Provider, job Job) (*Endpoint, error) {
	completions, errno := mem.Map(reapLength * mem.SizeOf[Completion]())
	if errno != 0 {
		return nil, fmt.Errorf("mapping memory: %w", errno)
	}
	e := &Endpoint{
		provider: provider, facts: provider.Facts(), job: job, byRank: make([]*Link, job.Size),
		packets: pool{bufferSize: packetSize}, reports: pool{bufferSize: mem.CacheLine}, completions: completions,
	}
	// The buffers that a rank cannot do without come first, before messages compete for `ulimit -l`.
	for _, p := range []*pool{&e.packets, &e.packets, &e.reports} {
		if err := e.grow(p); err != nil {
			return nil, err
		}
	}
	for range postedReceives {
		e.repost(e.get(&e.packets))
	}
	return e, nil
}

// Busy reports whether data are on their way that move only while the endpoint is polled.
func (e *Endpoint) Busy() bool { return e.inFlight > 0 || len(e.stalled) > 0 }

// Poll drives the provider, and reports whether anything happened. Next and Finished tell what.
func (e *Endpoint) Poll() bool {
	n := e.provider.Reap(e.completions, reapLength) //door:calls fabric.Provider.Reap
	if n < 0 {
		e.failed(nil, n)
		return false
	}
	for i := range n {
		e.complete(&mem.Slice[Completion](e.completions, n)[i])
	}
	if e.unposted.first != nil {
		e.postReceives()
	}
	return len(e.stalled) > 0 && e.retry() || n > 0
}

func (e *Endpoint) complete(c *Completion) {
	if c.Code != 0 && !e.knows(c.Context) { // the provider failed at some business of its own
		e.failed(nil, c.Code)
		return
	}
	o := e.operationAt(c.Context)
	if o.received = c.Size; o.Verb == Receive {
		if c.Code != 0 { // too long to be ours, or from a peer that has gone
			o.received = 0
		}
		e.admit(o)
		return
	}
	if !o.link.closed {
		e.inFlight--
		o.link.inFlight--
	}
	if c.Code != 0 {
		e.failed(o.link, c.Code)
	}
	if o.Verb == Send || o.Size == 0 {
		o.release()
	} else {
		e.finished.add(o)
	}
}

func (e *Endpoint) admit(o *operation) {
	h := (*Packet)(o).Header()
	switch {
	case o.received < headerSize || h.job != e.job.ID || h.fromJob == h.job && uint(h.from) >= uint(e.job.Size):
		e.Dropped++
		e.repost(o)
		return
	case h.fromJob == h.job:
		o.link = e.Link(int(h.from))
	default:
		door.Ordinary(func() { o.link = e.ForeignLink(h.fromJob, int(h.from)) })
	}
	if o.link.closed {
		e.repost(o)
		return
	}
	o.link.resolve() // now, as it cannot be once this rank is leaving, and the peer may yet ask for a sign
	o.link.hear(h)
	if h.isReport {
		e.repost(o)
	} else {
		o.link.sequence(o)
	}
}

// Next returns the next packet that has come, or nil. It must be given to Consume.
func (e *Endpoint) Next() *Packet { return (*Packet)(e.arrived.take()) }

// Consume gives a packet's buffer back to the provider, and its place in the window to the sender.
func (e *Endpoint) Consume(p *Packet) {
	l := p.link
	e.repost((*operation)(p))
	if l.consumed++; l.consumed-l.reported >= window/2 {
		l.report(false)
	}
}

func (e *Endpoint) repost(o *operation) {
	o.Verb, o.Size, o.link = Receive, packetSize, nil
	e.unposted.add(o)
	e.postReceives()
}

func (e *Endpoint) postReceives() {
	for e.unposted.first != nil && e.post(e.unposted.first) {
		e.unposted.take()
	}
}

// post reports false if the provider wants to be asked again.
func (e *Endpoint) post(o *operation) bool {
	code := e.provider.Post(o.Operation) //door:calls fabric.Provider.Post
	switch {
	case code == 0 || code == Again:
	case o.Verb == SendTagged && o.Size > 0: // some providers register only now
		e.provider.Unregister(o.Region) //door:calls fabric.Provider.Unregister
		e.empty(o)
		return false
	default:
		e.failed(o.link, code)
	}
	return code != Again
}

func (e *Endpoint) retry() (moved bool) {
	kept := 0
	for _, l := range e.stalled {
		first := l.waiting.first
		l.drain()
		moved = moved || l.waiting.first != first
		if l.stalled = l.waiting.first != nil; l.stalled {
			e.stalled[kept] = l
			kept++
		}
	}
	e.stalled = e.stalled[:kept]
	return moved
}

// Leave says that the rank has no more to do with its peers, which may be exiting: from now on
// errors mean nothing, and no new peer is looked up.
func (e *Endpoint) Leave() { e.leaving = true }

func (e *Endpoint) fail(message string) { e.job.Fail(message) }

// failed follows an error of the provider's, on a link if that is known. An endpoint whose peers may go
// passes over one on no link, which is often a broken connection: the silence that follows will tell whose.
func (e *Endpoint) failed(l *Link, code int) {
	if e.leaving {
		return
	}
	door.Ordinary(func() {
		if l != nil {
			l.lose(e.provider.Explain(code))
		} else if !e.job.Tolerant && e.foreign == nil {
			e.fail(fmt.Sprintf("the network (%s) failed: %s", e.facts.Name, e.provider.Explain(code)))
		}
	})
}
