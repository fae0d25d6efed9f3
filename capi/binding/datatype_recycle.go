package binding

import (
	"gompi/core/datatype"
	"gompi/core/p2p"
	"gompi/core/request"
	"gompi/internal/door"
)

// Package datatype recycles freed types, once it is told which of them the program's requests use.

var recycling struct {
	stopped bool // something that cannot be asked may be using any type
	blocked bool // the last search failed
	credit  int  // how many requests and types a search may look at
}

// Each freed type earns this much credit, and its footprint. So searches cost no more than making
// the types did, and the memory that waits for one is bounded by the number of requests.
const creditPerFree = 16

func init() {
	door.EmptyAtCollection(func() {
		datatype.EmptyPool()
		arguments = constructorArrays{}
	})
}

// recycle takes a type that the program has freed.
func recycle(t *datatype.Type) {
	recyclable := t.Free()
	if recycling.credit += creditPerFree + t.Footprint(); recycling.credit >= len(requests.slots)+datatype.Waiting() {
		if recycling.credit, recycling.blocked = 0, !markTypesInUse(); !recycling.blocked {
			datatype.Reclaim()
		}
	}
	if !recyclable || recycling.blocked { // a program that makes only hot calls would never collect it
		door.Ordinary(door.Collect)
	}
}

// markTypesInUse reports whether it could find them all.
func markTypesInUse() bool {
	if recycling.stopped || door.AnySuspended() {
		return false
	}
	for i := range requests.slots {
		if r := requests.slots[i].object; r != nil && r != requests.shared {
			t, known := typeUsedBy(r)
			if !known {
				return false
			}
			t.MarkInUse()
		}
	}
	return true
}

func typeUsedBy(r *request.Request) (t *datatype.Type, known bool) {
	if transfer, ok := r.Operation().(*p2p.Transfer); ok {
		return transfer.Type(), true
	}
	return datatype.Byte, r.Done() && !r.Persistent()
}

// abandon is for a request that goes on without a handle, where markTypesInUse cannot find it.
func abandon(r *request.Request) {
	t, known := typeUsedBy(r)
	t.Pin()
	recycling.stopped = recycling.stopped || !known
}
