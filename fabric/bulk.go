package fabric

import (
	"gompi/internal/door"
	"gompi/internal/mem"
)

// A bulk transfer goes from buffer to buffer, with no copy of ours. The receiver starts its end, and
// tells the sender the tag in a packet. A sender whose buffer the provider refuses sends an empty
// message with that tag, and the layer above then moves the data in packets.

// tagMask leaves out the high bits, which some providers keep for themselves.
const tagMask = 1<<48 - 1

// ReceiveBulk starts a bulk receive, and returns its tag. It reports false if the provider cannot
// take this buffer now. Finished will return the owner.
func (l *Link) ReceiveBulk(addr mem.Addr, size int, owner uint64) (tag uint64, ok bool) {
	e := l.endpoint
	e.tags++
	o := e.get(&e.bulks)
	o.Verb, o.Tag, o.owner, o.link = ReceiveTagged, (e.job.ID+e.tags)&tagMask, owner, l
	if e.lend(o, addr, size) {
		if e.provider.Post(o.Operation) == 0 { //door:calls fabric.Provider.Post
			e.inFlight++
			l.inFlight++
			return o.Tag, true
		}
		e.provider.Unregister(o.Region) //door:calls fabric.Provider.Unregister
	}
	o.release()
	return 0, false
}

// SendBulk starts the send for a bulk receive, of at least one byte. Finished will return the owner,
// unless the provider refuses the buffer.
func (l *Link) SendBulk(addr mem.Addr, size int, tag, owner uint64) {
	e := l.endpoint
	o := e.get(&e.bulks)
	if o.Verb, o.Tag, o.owner = SendTagged, tag, owner; !e.lend(o, addr, size) {
		e.empty(o)
	}
	l.start(o)
}

// lend gives an operation a buffer of the caller's, if that can be registered. Go's heap never is: the
// runtime gives its pages back by raw system calls, which a provider's cache of registrations misses.
func (e *Endpoint) lend(o *operation, addr mem.Addr, size int) bool {
	if size > e.facts.MaxSize || door.InHeap(addr) {
		return false
	}
	region, code := e.provider.Register(addr, size, o.Verb == ReceiveTagged) //door:calls fabric.Provider.Register
	o.Addr, o.Size, o.Region = addr, size, region
	return code == 0
}

// empty makes a bulk send the message that says that its buffer was refused. A provider may want
// registered memory even for no bytes, so it names a packet's.
func (e *Endpoint) empty(o *operation) {
	o.Addr, o.Size, o.Region = e.operations[0].Addr, 0, e.operations[0].Region
}

// Finished returns the owner of a bulk transfer that has ended, if one has. A receive is refused if
// the sender's provider would not take the data, and none have come.
func (e *Endpoint) Finished() (owner uint64, refused, ok bool) {
	o := e.finished.take()
	if o == nil {
		return 0, false, false
	}
	e.provider.Unregister(o.Region) //door:calls fabric.Provider.Unregister
	o.release()
	return o.owner, o.Verb == ReceiveTagged && o.received == 0, true
}

// InBulk reports whether a bulk transfer has begun that Finished has yet to return.
func (e *Endpoint) InBulk() bool { return e.bulks.taken > 0 }
