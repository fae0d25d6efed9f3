package rma

import (
	"iter"
	"slices"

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

// maxRun is the most regions that a change moves.
const maxRun = 128

// regions are sorted by address, and do not overlap. They lie in runs, none of which is empty.
type regions struct {
	runs  [][]knownRegion
	count int
}

// after returns the run and the index of the first region that ends after addr. If there is none,
// the run is len(rs.runs).
func (rs *regions) after(addr mem.Addr) (run, index int) {
	for high := len(rs.runs); run < high; {
		if middle := (run + high) / 2; rs.runs[middle][len(rs.runs[middle])-1].end() > addr {
			high = middle
		} else {
			run = middle + 1
		}
	}
	if run == len(rs.runs) {
		return run, 0
	}
	for regions, high := rs.runs[run], len(rs.runs[run])-1; index < high; {
		if middle := (index + high) / 2; regions[middle].end() > addr {
			high = middle
		} else {
			index = middle + 1
		}
	}
	return run, index
}

// overlap returns the first region that has any of size bytes at addr, or nil. It is good until the
// next change.
func (rs *regions) overlap(addr mem.Addr, size int) *knownRegion {
	if run, i := rs.after(addr); run < len(rs.runs) && rs.runs[run][i].start < addr.Add(size) {
		return &rs.runs[run][i]
	}
	return nil
}

// find returns the region that holds addr, or nil.
func (rs *regions) find(addr mem.Addr) *knownRegion { return rs.overlap(addr, 1) }

// cover reports whether the regions hold every one of size bytes at addr.
func (rs *regions) cover(addr mem.Addr, size int) bool {
	for size > 0 {
		r := rs.find(addr)
		if r == nil {
			return false
		}
		addr, size = r.end(), size-int(r.end()-addr)
	}
	return true
}

// within yields the regions that have any byte between start and end.
func (rs *regions) within(start, end mem.Addr) iter.Seq[knownRegion] {
	return func(yield func(knownRegion) bool) {
		for at := start; at < end; {
			r := rs.overlap(at, int(end-at))
			if r == nil {
				return
			}
			if at = r.end(); !yield(*r) {
				return
			}
		}
	}
}

// add adds a region that overlaps none.
func (rs *regions) add(r knownRegion) {
	run, i := rs.after(r.start)
	if len(rs.runs) == 0 {
		rs.runs = append(rs.runs, nil)
	} else if run == len(rs.runs) {
		run, i = run-1, len(rs.runs[run-1])
	}
	grown := slices.Insert(rs.runs[run], i, r)
	if rs.runs[run] = grown; len(grown) > maxRun {
		rs.runs = slices.Replace(rs.runs, run, run+1, grown[:maxRun/2], slices.Clone(grown[maxRun/2:]))
	}
	rs.count++
}

// remove removes the region that holds addr.
func (rs *regions) remove(addr mem.Addr) {
	run, i := rs.after(addr)
	if rs.runs[run] = slices.Delete(rs.runs[run], i, i+1); len(rs.runs[run]) == 0 {
		rs.runs = slices.Delete(rs.runs, run, run+1)
	}
	rs.count--
}
