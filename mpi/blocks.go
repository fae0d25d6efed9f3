package mpi

import (
	"gompi/core/api"
	"gompi/core/coll"
	"gompi/core/errs"
	"gompi/internal/mem"
)

// The links here check the lengths of a collective's slices, which C cannot know, and cut them into blocks.

// A side is one of an operation's two buffers.
type side int

const (
	sendSide side = iota
	recvSide
)

func (s side) String() string { return [...]string{"send", "recv"}[s] }

func (o *operation) buffer(s side) *buffer {
	if s == sendSide {
		return &o.send
	}
	return &o.recv
}

func (o *operation) rooted(root int) *operation {
	if o.root = root; o.err == nil {
		o.err = api.CheckRoot(root, o.comm.Size())
	}
	return o
}

// atRoot reports whether the arguments that only the root gives have to be checked.
func (o *operation) atRoot() bool { return o.err == nil && o.root == o.comm.Rank }

// size returns the number of ranks, or 1 if the operation has failed and may have no communicator.
func (o *operation) size() int {
	if o.err != nil {
		return 1
	}
	return o.comm.Size()
}

// needs fails unless a buffer has n elements.
func (o *operation) needs(s side, n int) *operation {
	if count := o.buffer(s).Count; count != n {
		o.fail(errs.New(errs.Count, "%s has %d elements, and must have %d", s.String(), count, n))
	}
	return o
}

// equal cuts a buffer into n blocks of a length.
func (o *operation) equal(s side, n, length int) *operation {
	o.needs(s, n*length).buffer(s).Count = length
	return o
}

// varying cuts a buffer into n blocks that follow each other.
func (o *operation) varying(s side, n int, counts []int) *operation {
	if len(counts) != n {
		return o.fail(errs.New(errs.Count, "there are %d counts for %d blocks", len(counts), n))
	}
	b, list, total := o.buffer(s), append(o.counts[s][:0], counts...), 0
	for i, count := range counts {
		if count < 0 || count > b.Count {
			return o.fail(errs.New(errs.Count, "counts[%d] is %d, and %s has %d elements", i, count, s.String(), b.Count))
		}
		list, total = append(list, total), total+count
	}
	o.counts[s], b.varying = list, n > 0
	return o.needs(s, total)
}

// block returns the first element and the length of one block.
func (o *operation) block(s side, i int) (first, length int) {
	if b := o.buffer(s); !b.varying {
		return i * b.Count, b.Count
	}
	list := o.counts[s]
	return list[len(list)/2+i], list[i]
}

// blocks returns a buffer that has been cut, for package api.
func (o *operation) blocks(s side) api.Blocks {
	b := o.buffer(s)
	if !b.varying {
		return api.Blocks{Buffer: b.unchecked()}
	}
	list := o.counts[s]
	return api.Blocks{Buffer: b.unchecked(), Varying: true,
		Counts: api.Array{Addr: mem.Of(&list[0]), Wide: true},
		Displs: api.Array{Addr: mem.Of(&list[len(list)/2]), Wide: true}}
}

// overlapping reports whether the two slices share an element. It comes before they are cut.
func (o *operation) overlapping() bool {
	return max(o.send.Addr, o.recv.Addr) < min(o.send.end(), o.recv.end())
}

func (o *operation) apart() *operation {
	if o.overlapping() {
		o.fail(errs.New(errs.Buffer, "send and recv overlap"))
	}
	return o
}

// sameOrApart makes the operation work in place if the two slices are the same.
func (o *operation) sameOrApart() *operation {
	if o.send.Addr == o.recv.Addr && o.send.Count == o.recv.Count && o.send.Count > 0 {
		o.send.Addr = coll.InPlace
		return o
	}
	return o.apart()
}

// among cuts the buffer of a gather or a scatter that has a block for each rank. With nil counts all are
// as long as the other buffer, which may be this rank's own block, and then stays in place.
func (o *operation) among(many side, counts []int) *operation {
	one, overlapping := o.buffer(1-many), o.overlapping()
	if counts == nil {
		o.equal(many, o.size(), one.Count)
	} else {
		o.varying(many, o.size(), counts)
	}
	if o.err != nil {
		return o
	}
	first, length := o.block(many, o.comm.Rank)
	if o.needs(1-many, length); overlapping {
		if one.Addr != o.buffer(many).Slice(first, length).Addr {
			return o.fail(errs.New(errs.Buffer, "%s lies in %s, but is not this rank's block of it", (1 - many).String(), many.String()))
		}
		one.Addr = coll.InPlace
	}
	return o
}

// amongAtRoot is among for a buffer that only the root has. Every rank must know whether blocks vary.
func (o *operation) amongAtRoot(many side, counts []int) *operation {
	if o.atRoot() {
		return o.among(many, counts)
	}
	o.buffer(many).varying, o.counts[many] = counts != nil, append(o.counts[many][:0], 0, 0)
	return o
}

// given keeps counts that the program left nil from meaning equal blocks.
func given(counts []int) []int {
	if counts == nil {
		return []int{}
	}
	return counts
}
