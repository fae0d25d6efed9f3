package fabric

import "gompi/internal/mem"

const (
	// MaxPayload is the largest payload of a packet. Over TCP each packet costs a system call at both
	// ends, so an eager message should need only one.
	MaxPayload = 64 << 10
	packetSize = MaxPayload + mem.CacheLine
)

// A Header starts every packet. The hosts of a job share one byte order.
type Header struct {
	job     uint64 // the receiver's, which tells our packets from a stranger's
	fromJob uint64
	from    int32
	number  uint32 // counts the link's packets from 1; a report has none

	// Every packet reports on the other direction of its link.
	consumed uint32 // packets
	warnings uint32 // counts the changes of congestion, which is on while this is odd

	isReport   bool // it carries nothing else
	wantsReply bool

	// Kind, A and B are for the layer above.
	Kind uint8
	_    [5]byte
	A, B uint64
}

var headerSize = mem.SizeOf[Header]()

// A Packet is an operation with a registered buffer, which holds a Header and then a payload.
type Packet operation

// Header returns the packet's header.
func (p *Packet) Header() *Header { return mem.At[Header](p.Addr) }

// Payload returns the address of the payload.
func (p *Packet) Payload() mem.Addr { return p.Addr.Add(headerSize) }

// Size returns the length of a received packet's payload.
func (p *Packet) Size() int { return p.received - headerSize }

// Link returns the link that a received packet came over.
func (p *Packet) Link() *Link { return p.link }
