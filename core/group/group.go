package group

import (
	"cmp"
	"iter"
	"slices"
)

// A Proc is a process as this process numbers it. The ranks of this job come first, and then the
// processes of other jobs in the order that they became known.
type Proc int32

// Undefined is the rank of a process in a group that lacks it.
const Undefined = -1

// A Group is an immutable sequence of distinct processes. Evenly spaced processes take constant
// memory, however they were chosen; any others take four or eight bytes each.
//
// Size, Proc, Rank, Contains and Covers may be called behind the direct door.
type Group struct {
	size          int
	first, stride Proc  // the members, when list is nil
	list          *list // the members, when they are not evenly spaced
	origin        any

	// Freed is for the C boundary, which notes in it the last handle that the program freed it by.
	Freed int64
}

type list struct {
	procs  []Proc
	byProc []int32 // the ranks in order of their processes; nil if those ascend
}

// Empty is the only group without members.
var Empty = &Group{stride: 1}

// Range returns the group of the n processes first, first+stride, and so on.
func Range(first Proc, n, stride int) *Group {
	if n == 0 {
		return Empty
	}
	if n == 1 {
		stride = 1
	}
	return &Group{size: n, first: first, stride: Proc(stride)}
}

// Of returns the group of the given distinct processes.
func Of(procs []Proc) *Group {
	switch {
	case len(procs) == 0:
		return Empty
	case len(procs) == 1:
		return Range(procs[0], 1, 1)
	case evenlySpaced(procs):
		return Range(procs[0], len(procs), int(procs[1]-procs[0]))
	}
	l := &list{procs: make([]Proc, len(procs))}
	if copy(l.procs, procs); !slices.IsSorted(procs) {
		l.byProc = make([]int32, len(procs))
		for rank := range l.byProc {
			l.byProc[rank] = int32(rank)
		}
		slices.SortFunc(l.byProc, func(a, b int32) int { return cmp.Compare(procs[a], procs[b]) })
	}
	return &Group{size: len(procs), list: l}
}

func evenlySpaced(procs []Proc) bool {
	for i := 2; i < len(procs); i++ {
		if procs[i]-procs[i-1] != procs[1]-procs[0] {
			return false
		}
	}
	return true
}

// From returns g as a group of some session, which this package does not look into. The groups that
// the standard's operations make of it belong to the same one.
func (g *Group) From(origin any) *Group {
	if g == Empty || g.origin == origin {
		return g
	}
	tagged := *g
	tagged.origin = origin
	return &tagged
}

// Origin returns what was given to From, or nil.
func (g *Group) Origin() any { return g.origin }

// Size returns the number of members.
func (g *Group) Size() int { return g.size }

// Proc returns the member with the given rank, which must be below Size.
func (g *Group) Proc(rank int) Proc {
	if g.list != nil {
		return g.list.procs[rank]
	}
	return g.first + Proc(rank)*g.stride
}

// Rank returns the rank of p, or Undefined. It takes constant time for evenly spaced members and
// a binary search for others.
func (g *Group) Rank(p Proc) int {
	if g.list != nil {
		return g.list.search(p)
	}
	rank := p - g.first
	if g.stride != 1 {
		if rank%g.stride != 0 {
			return Undefined
		}
		rank /= g.stride
	}
	if rank < 0 || int(rank) >= g.size {
		return Undefined
	}
	return int(rank)
}

func (l *list) search(p Proc) int {
	for low, high := 0, len(l.procs); low < high; {
		middle := (low + high) / 2
		rank := middle
		if l.byProc != nil {
			rank = int(l.byProc[middle])
		}
		switch {
		case l.procs[rank] < p:
			low = middle + 1
		case l.procs[rank] > p:
			high = middle
		default:
			return rank
		}
	}
	return Undefined
}

// Contains reports whether p is a member.
func (g *Group) Contains(p Proc) bool { return g.Rank(p) != Undefined }

// All yields each rank and its process, in order.
func (g *Group) All() iter.Seq2[int, Proc] {
	return func(yield func(int, Proc) bool) {
		for rank := range g.size {
			if !yield(rank, g.Proc(rank)) {
				return
			}
		}
	}
}
