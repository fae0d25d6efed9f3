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

// A porch is where other processes get a member's attention.
type controlBlock struct {
	wakeWord WakeWord
	_        [2*mem.CacheLine - 4]byte

	// A sender whose ring is not watched sets its bit of doorbells, and then that word's bit of rung.
	rung      atomic.Uint64
	doorbells [64]atomic.Uint64

	fd     atomic.Int32            // the member's own descriptor of the segment, plus 1
	done   atomic.Bool             // the member has finished with MPI, and may exit
	guests [MaxGuests]atomic.Int64 // where in the heap each guest's ring is; 0 for a free slot

	waitState WaitState
}

func (p *controlBlock) ringDoorbell(slot int) {
	p.doorbells[slot/64].Or(1 << (slot % 64))
	p.rung.Or(1 << (slot / 64))
}

// An Inbox finds the rings that have packets for a member, at a cost that does not grow with the
// number of senders. The few rings in recent use are watched: the member polls their next cells.
// The other senders ring a doorbell, which costs them two atomic operations.
type Inbox struct {
	// Watched lists the rings to poll.
	Watched []*Receiver

	segment      *Segment
	member       int
	controlBlock *controlBlock
	rings        []*Receiver // by slot; nil until first needed
	known        []*Receiver // those that have rung
	wide         int         // areas
	ringing      [64]uint64  // doorbells taken from the porch and not yet answered
	words        uint64      // the words of ringing that may have a bit set
}

// Inbox returns the receiving side of a member. Only that member may use it.
func (s *Segment) Inbox(member int) *Inbox {
	s.controlBlock(member).fd.Store(int32(s.FD()) + 1)
	return &Inbox{
		Watched:      make([]*Receiver, 0, maxWatched),
		segment:      s,
		member:       member,
		controlBlock: s.controlBlock(member),
		rings:        make([]*Receiver, s.Members()+MaxGuests),
	}
}

// WakeWord returns the member's own bell.
func (in *Inbox) WakeWord() *WakeWord { return &in.controlBlock.wakeWord }

// Rung reports whether a ring that is not watched may have packets.
func (in *Inbox) Rung() bool { return in.controlBlock.rung.Load()|in.words != 0 }

// Collect takes the doorbells that have been rung so far, for Answer to hand out.
func (in *Inbox) Collect() {
	words := in.controlBlock.rung.Swap(0)
	in.words |= words
	for ; words != 0; words &= words - 1 {
		i := bits.TrailingZeros64(words)
		in.ringing[i] |= in.controlBlock.doorbells[i].Swap(0)
	}
}

// Answer returns the next collected ring, or nil. If the caller leaves packets in it, it must call
// Remind.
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
			in.controlBlock.ringDoorbell(slot) // no address space just now; try at the next poll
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
		in.controlBlock.ringDoorbell(r.Slot)
	}
}

// Sender returns the writing end of the ring to another member, or to this one. Ask only once.
func (in *Inbox) Sender(to int) Sender {
	s := in.segment
	r := ringAt(s.ringBase(to, in.member), s.header.geometry)
	r.stamp = firstStamp(in.member, to)
	return s.newSender(r, &in.ring(to).replyPool, to, in.member)
}

// ring returns the ring in a slot, without touching its memory. A guest's may fail to be mapped.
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
		block, errno := s.Map(int(in.controlBlock.guests[guest].Load()), s.header.geometry.size())
		if errno != 0 {
			return nil
		}
		base = block.Addr
	}
	r := door.New[Receiver]()
	r.ring, r.replyPool, r.Slot = ringAt(base, s.header.geometry), shared, slot
	r.stamp = firstStamp(slot, in.member)
	in.rings[slot] = r
	return r
}

func (in *Inbox) watch(r *Receiver) {
	if !r.watched && len(in.Watched) < maxWatched {
		in.Watched = door.Append(in.Watched, r)
		r.watched = true
		r.control.watched.Store(true)
	}
}

// Review stops watching the rings that were idle since the last review, and sweeps.
func (in *Inbox) Review() {
	kept := 0
	for _, r := range in.Watched {
		if r.stamp == r.reviewed {
			r.watched = false
			r.control.watched.Store(false)
			continue
		}
		r.reviewed = r.stamp
		in.Watched[kept] = r
		kept++
	}
	in.Watched = in.Watched[:kept]
	in.Sweep()
}

// Sweep rings the doorbell for any sender that took its ring for watched when it no longer was.
func (in *Inbox) Sweep() {
	for _, r := range in.known {
		in.Remind(r)
	}
}
