package shmem

import "gompi/internal/mem"

// A line of a ring crosses between the cores twice for each packet: the sender takes it from the
// receiver, who read it last, and the receiver takes it back. But a core that has just read a line
// still owns it, and can reply in it for nothing. So two members also trade memory that belongs to
// whoever read it last:
//
//	a baton is a cell, which its holder may use in place of the next cell of its ring
//	a parcel is room for the largest payload, which its holder may use in place of the data area
//
// Each ring brings one baton and some parcels into the trade, held at first by its sender. Nothing
// is ever given back for its own sake: a member that only sends runs out, and uses its ring.
//
// A baton's stamp is the number of packets that its writer has sent in all, which keeps it in order
// with the ring, above two bits that tell the writer.

const (
	maxParcels = 16 // of one ring
	batonStep  = 4  // from one packet's stamp to the next
)

// A trade is one member's account of what it trades with another. Both lists are stacks, so that
// what is used next is what is most likely still in this core's cache.
type trade struct {
	held [2]mem.Addr // batons, or 0
	away [2]mem.Addr // the other member's batons, or nowhere

	parcels int
	stack   [2 * maxParcels]area
	homes   [2]mem.Addr // of the parcels with even and odd numbers
	stride  int
}

// unusedCell stands in for a baton that cannot come.
var unusedCell Cell

func nowhere() mem.Addr { return mem.Of(&unusedCell) }

// noTrade is for a ring to oneself or from another job.
func noTrade() trade { return trade{away: [2]mem.Addr{nowhere(), nowhere()}} }

// tradeOf returns a member's account before any packet. Parcels stay out of a trade between NUMA
// nodes, where a payload belongs on its receiver's node.
func (s *Segment) tradeOf(member, other int) trade {
	t, g := noTrade(), s.header.geometry
	if member == other {
		return t
	}
	out, in := ringAt(s.ringBase(other, member), g), ringAt(s.ringBase(member, other), g)
	t.held[0], t.away[0] = mem.Of(&out.control.baton), mem.Of(&in.control.baton)
	if s.cards[member].Place.Memory != s.cards[other].Place.Memory {
		return t
	}
	side := sideOf(member, other)
	t.homes[side], t.homes[1-side], t.stride = out.data.Add(int(g.Bytes)), in.data.Add(int(g.Bytes)), g.MaxPayload()
	for i := g.parcels() - 1; i >= 0; i-- {
		t.gainParcel(firstParcel + area(2*i+side))
	}
	return t
}

func sideOf(member, other int) int {
	if member < other {
		return 0
	}
	return 1
}

// firstStamp returns the stamp of a baton that is the first packet between two members. No stamp is 0.
func firstStamp(from, to int) uint32 { return uint32(1 + sideOf(from, to)) }

func (t *trade) passBaton() {
	t.away[0], t.away[1] = t.held[0], t.away[0]
	t.held[0], t.held[1] = t.held[1], 0
}

func (t *trade) gainBaton(cell mem.Addr) {
	if t.away[0] == cell {
		t.away[0] = t.away[1]
	}
	t.away[1] = nowhere()
	t.held[0], t.held[1] = cell, t.held[0]
}

func (t *trade) passParcel() area {
	t.parcels--
	return t.stack[t.parcels]
}

func (t *trade) gainParcel(a area) {
	t.stack[t.parcels] = a
	t.parcels++
}

func (t *trade) parcel(a area) mem.Addr {
	number := int(a - firstParcel)
	return t.homes[number&1].Add(number >> 1 * t.stride)
}
