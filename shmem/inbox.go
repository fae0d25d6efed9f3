package shmem

import (
	"math/bits"
	"sync/atomic"

	"gompi/internal/door"
	"gompi/internal/mem"
)

const (
	// MaxMembers is the most processes that one job may have on a host.
	MaxMembers = 4096 - MaxGuests
	// MaxGuests is the most processes of other jobs that may send to one process.
	MaxGuests = 1024

	maxWatched = 16
)

// A controlBlock is the shared memory through which other processes get one member's attention.
type controlBlock struct {
	wakeWord WakeWord
	_        [2*mem.CacheLine - 4]byte

	// A sender whose ring is not watched sets its own bit in doorbells, and then that word's bit in
	// rung.
	rung      atomic.Uint64
	doorbells [64]atomic.Uint64

	done   atomic.Bool             // the member has finished with MPI, and may exit
	life   atomic.Uint32           // see liveness.go
	guests [MaxGuests]atomic.Int64 // the offset of each guest's ring in the heap; 0 for a free slot

	waitState WaitState
}

func (p *controlBlock) ringDoorbell(slot int) {
	p.doorbells[slot/64].Or(1 << (slot % 64))
	p.rung.Or(1 << (slot / 64))
}

// An Inbox is a member's receiving side. It finds the rings that have packets, at a cost that does
// not grow with the number of senders. The few rings in recent use are watched, which means that
// the member polls their next cells. Every other sender rings a doorbell, which costs it two atomic
// operations.
type Inbox struct {
	// Watched lists the rings to poll.
	Watched []*Receiver

	segment *Segment
	member  int
	control *controlBlock
	rings   []*Receiver        // by slot; nil until first needed
	known   []*Receiver        // the rings whose doorbells have ever rung
	wide    [maxWide]*Receiver // the rings that have wide areas
	ringing [64]uint64         // doorbells that Collect has taken and Answer has not yet returned
	words   uint64             // the words of ringing that may have a bit set
}

// Inbox returns the receiving side of a member. Only that member may use it.
func (s *Segment) Inbox(member int) *Inbox {
	return &Inbox{
		Watched: make([]*Receiver, 0, maxWatched),
		segment: s,
		member:  member,
		control: s.controlBlock(member),
		rings:   make([]*Receiver, s.Members()+MaxGuests),
	}
}

// WakeWord returns the member's own wake-up word.
func (in *Inbox) WakeWord() *WakeWord { return &in.control.wakeWord }

// Rung reports whether a ring that is not watched may have packets.
func (in *Inbox) Rung() bool { return in.control.rung.Load()|in.words != 0 }

// Collect takes the doorbells that have been rung so far. Answer then returns their rings.
func (in *Inbox) Collect() {
	words := in.control.rung.Swap(0)
	in.words |= words
	for ; words != 0; words &= words - 1 {
		i := bits.TrailingZeros64(words)
		in.ringing[i] |= in.control.doorbells[i].Swap(0)
	}
}

// Answer returns the next collected ring, or nil, and starts watching it if there is room. If the
// caller leaves packets in the ring, it must call Remind.
func (in *Inbox) Answer() *Receiver {
	for in.words != 0 {
		i := bits.TrailingZeros64(in.words)
		if in.ringing[i] == 0 {
			in.words &= in.words - 1
			continue
		}
		slot := 64*i + bits.TrailingZeros64(in.ringing[i])
		in.ringing[i] &= in.ringing[i] - 1
		r := in.ring(slot)
		if r == nil {
			in.control.ringDoorbell(slot) // no address space just now; try at the next poll
			continue
		}
		if !r.known {
			r.known, in.known = true, door.Append(in.known, r)
		}
		in.watch(r)
		return r
	}
	return nil
}

// Remind makes sure that packets left in r will be found again.
func (in *Inbox) Remind(r *Receiver) {
	if !r.watched && r.Peek() != nil {
		in.control.ringDoorbell(r.Slot)
	}
}

// Sender returns the writing end of the ring to a member, which may be this one. Call it once for
// each.
func (in *Inbox) Sender(to int) Sender {
	s := in.segment
	r := ringAt(s.ringBase(to, in.member), s.header.geometry)
	r.stamp = firstStamp(in.member, to)
	return s.newSender(r, &in.ring(to).replies, to, in.member)
}

// ring returns the ring in a slot, without touching its memory. It returns nil if a guest's ring
// cannot be mapped.
func (in *Inbox) ring(slot int) *Receiver {
	if r := in.rings[slot]; r != nil {
		return r
	}
	s := in.segment
	var base mem.Addr
	shared := noReplyPool()
	if guest := slot - s.Members(); guest < 0 {
		base, shared = s.ringBase(in.member, slot), s.replyPoolOf(in.member, slot)
	} else {
		block, errno := s.Map(int(in.control.guests[guest].Load()), s.header.geometry.size())
		if errno != 0 {
			return nil
		}
		base = block.Addr
	}
	r := door.New[Receiver]()
	r.ring, r.replies, r.Slot = ringAt(base, s.header.geometry), shared, slot
	r.stamp, r.wide.nextClaim = firstStamp(slot, in.member), lapsBeforeClaim*r.geometry.Wide
	in.rings[slot] = r
	return r
}

func (in *Inbox) watch(r *Receiver) {
	if !r.watched && len(in.Watched) < maxWatched {
		in.Watched = door.Append(in.Watched, r)
		r.watched = true
		r.header.watched.Store(true)
	}
}

// Review stops watching the rings that have been idle since the last review, and calls Sweep.
func (in *Inbox) Review() {
	kept := 0
	for _, r := range in.Watched {
		if r.stamp == r.reviewed {
			r.watched = false
			r.header.watched.Store(false)
			continue
		}
		r.reviewed = r.stamp
		in.Watched[kept] = r
		kept++
	}
	in.Watched = in.Watched[:kept]
	in.Sweep()
}

// Sweep finds the packets whose senders rang no doorbell, because they saw their ring as watched
// just as we stopped watching it. It rings the doorbell for them.
func (in *Inbox) Sweep() {
	for _, r := range in.known {
		in.Remind(r)
	}
}
