package rma

import (
	"gompi/internal/mem"
	"gompi/shmem"
)

// A region is memory that was attached to a dynamic window. It is also the data of an answer.
type region struct {
	start    mem.Addr
	size     int
	location shmem.Location
}

func (r *region) end() mem.Addr { return r.start.Add(r.size) }

// A knownRegion is a region as one rank knows it.
type knownRegion struct {
	region
	mapped mem.Addr // where it is in this process, or 0
}

// regions are sorted by address, and do not overlap.
type regions []knownRegion

// after returns the index of the first region that ends after addr.
func (rs regions) after(addr mem.Addr) int {
	low, high := 0, len(rs)
	for low < high {
		if middle := (low + high) / 2; rs[middle].end() > addr {
			high = middle
		} else {
			low = middle + 1
		}
	}
	return low
}

// find returns the region that holds addr, or nil.
func (rs regions) find(addr mem.Addr) *knownRegion {
	if i := rs.after(addr); i < len(rs) && rs[i].start <= addr {
		return &rs[i]
	}
	return nil
}

// cover reports whether the regions hold every one of size bytes at addr.
func (rs regions) cover(addr mem.Addr, size int) bool {
	for size > 0 {
		r := rs.find(addr)
		if r == nil {
			return false
		}
		addr, size = r.end(), size-int(r.end()-addr)
	}
	return true
}

// overlapping returns the range of the regions that share a byte with r, or else where r belongs.
func (rs regions) overlapping(r region) (from, to int) {
	from = rs.after(r.start)
	for to = from; to < len(rs) && rs[to].start < r.end(); {
		to++
	}
	return from, to
}
