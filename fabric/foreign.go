package fabric

import "hash/crc32"

// A foreign link leads to a process of another job. No launcher knows both, so the layer above supplies the
// address. The link's loss never ends the job by itself.

// An Address is that of an endpoint, in a form that can be sent. The zero Address is none.
type Address struct {
	Provider uint32 // a checksum of its name
	size     uint32
	bytes    [64]byte
}

type identity struct {
	job  uint64
	rank int
}

// Address returns the endpoint's address, or none if the provider's are too long.
func (e *Endpoint) Address() (a Address) {
	if len(e.facts.Address) <= len(a.bytes) {
		a.Provider, a.size = crc32.ChecksumIEEE([]byte(e.facts.Name)), uint32(copy(a.bytes[:], e.facts.Address))
	}
	return a
}

// ForeignLink returns the link to a rank of another job. It can receive at once, and send after Resolve.
func (e *Endpoint) ForeignLink(job uint64, rank int) *Link {
	l := e.foreign[identity{job, rank}]
	if l == nil {
		if e.foreign == nil {
			e.foreign = map[identity]*Link{}
		}
		l = &Link{endpoint: e, job: job}
		e.foreign[identity{job, rank}] = l
	}
	return l
}

// Foreign reports whether the peer is of another job.
func (l *Link) Foreign() bool { return l.job != l.endpoint.job.ID }

// Resolve gives a foreign link its peer's address, and the number that is to be its Rank.
func (l *Link) Resolve(number int, a Address) {
	l.Rank = number
	l.insert(a.bytes[:min(int(a.size), len(a.bytes))])
}

// Acknowledge tells the peer now how many of its packets have been consumed.
func (l *Link) Acknowledge() { l.report(false) }

// Acknowledged reports whether the peer has consumed every packet that was sent to it.
func (l *Link) Acknowledged() bool { return l.acknowledged == l.sent }
