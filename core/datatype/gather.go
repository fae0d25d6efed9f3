package datatype

import "gompi/internal/mem"

// moveWords gathers or scatters runs that are one W each.
func moveWords[W any](packed, origin mem.Addr, offsets []int, scale int, d direction) {
	words := mem.Slice[W](packed, len(offsets))
	// A load may have to wait for the addresses of earlier stores, so four are worked out at once.
	for ; len(offsets) >= 4 && len(words) >= 4; offsets, words = offsets[4:], words[4:] {
		p, q := mem.At[W](origin.Add(offsets[0]*scale)), mem.At[W](origin.Add(offsets[1]*scale))
		r, s := mem.At[W](origin.Add(offsets[2]*scale)), mem.At[W](origin.Add(offsets[3]*scale))
		if d == packing {
			words[0], words[1], words[2], words[3] = *p, *q, *r, *s
		} else {
			*p, *q, *r, *s = words[0], words[1], words[2], words[3]
		}
	}
	for i, offset := range offsets {
		if p := mem.At[W](origin.Add(offset * scale)); d == packing {
			words[i] = *p
		} else {
			*p = words[i]
		}
	}
}

// A gather is a copy between packed bytes and some runs of a list, in either direction.
type gather struct {
	packed, origin mem.Addr
	offsets        []int // at least one
	scale          int
	starts         []int // of the runs and their end; for runs of one size, only of the first
	step           int   // from one run's start to the next's: 1, or 0 for runs of one size
	direction      direction
}

func (g *gather) copyPortably() {
	packed := g.packed
	for i, offset := range g.offsets {
		dst, src := g.direction.order(packed, g.origin.Add(offset*g.scale))
		size := g.starts[i*g.step+1] - g.starts[i*g.step]
		mem.Copy(dst, src, size)
		packed = packed.Add(size)
	}
}
