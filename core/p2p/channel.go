package p2p

import (
	"math"

	"gompi/core/fault"
	"gompi/core/group"
	"gompi/core/request"
)

// The ranks and tags that are not a rank or a tag.
const (
	AnySource = request.AnySource
	AnyTag    = request.AnyTag
	ProcNull  = request.ProcNull
)

// MaxTag is the largest tag. Tags start at 0.
const MaxTag = math.MaxInt32

// A Context keeps one channel's messages apart from all others.
type Context uint64

// Derive returns a new context, the same on every process that passes the same context and salt, so
// making one needs no communication. For a fixed salt it is a bijection, and so it is for a fixed
// context. Two live contexts collide with probability 2^-64. Salts below 16 are reserved for this
// package.
func (c Context) Derive(salt uint64) Context { return Context(mix(mix(uint64(c)) + salt)) }

// The salts of the contexts that this package derives.
const (
	saltPartitioned = iota + 1
	saltFresh
)

// mix is the finalizer of SplitMix64.
func mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// A Channel is the part of a communicator that messages need. Callers check ranks and tags.
type Channel struct {
	Context Context
	// Rank is what receivers see as the source.
	Rank int
	// Peers turns destinations into processes. For an intercommunicator it is the remote group.
	Peers *group.Group
	// Guard says which operations fail. With none, only those that are under way with a process that exits do.
	Guard *fault.Guard
}

// An envelope is a message's context, source and tag, packed into the two words of a packet.
type envelope struct {
	context Context
	label   uint64 // the source in the high half, the tag in the low
}

func envelopeOf(context Context, source, tag int) envelope {
	return envelope{context, uint64(uint32(source))<<32 | uint64(uint32(tag))}
}

func (v envelope) source() int { return int(int32(v.label >> 32)) }
func (v envelope) tag() int    { return int(int32(v.label)) }

// A pattern says which parts of a receive's envelope are wildcards.
type pattern uint8

const (
	anyTag pattern = 1 << iota
	anySource
	patterns = 4
)

// pattern reads the two sign bits, since wildcards are the only negative sources and tags here.
func (v envelope) pattern() pattern { return pattern(v.label>>31&1 | v.label>>62&2) }

// as returns the envelope that a receive with the wildcards of p needs in order to match message v.
func (v envelope) as(p pattern) envelope {
	source, tag := v.source(), v.tag()
	if p&anySource != 0 {
		source = AnySource
	}
	if p&anyTag != 0 {
		tag = AnyTag
	}
	return envelopeOf(v.context, source, tag)
}

// selects reports whether a receive with this envelope matches a message.
func (v envelope) selects(message envelope) bool {
	return v == message || v == message.as(v.pattern())
}
