package binding

import (
	"slices"
	"strings"

	"gompi/core/check"
	"gompi/core/coll"
	"gompi/core/comm"
	"gompi/core/datatype"
	"gompi/core/request"
)

// bufferAt returns the buffer whose address is a parameter, if a count and a datatype follow that,
// and if they are valid.
func (c call) bufferAt(i int) (datatype.Buffer, bool) {
	if i < 0 || i+2 >= len(c.params) || c.params[i+1].kind != "count" || c.params[i+2].kind != "datatype" {
		return datatype.Buffer{}, false
	}
	b, err := bufferArg(c.Args[i], c.Args[i+1], c.Args[i+2])
	return b, err == nil
}

// A leg is one direction of a point-to-point call.
type leg struct {
	buffer    datatype.Buffer
	rank, tag int
}

// legs returns what a point-to-point call sends and receives, with nil for a direction that it
// lacks or that is not valid.
func (c call) legs(on *comm.Comm) (out, in *leg) {
	legOf := func(kind string, buffer int) *leg {
		b, valid := c.bufferAt(buffer)
		if rank, tag, ok := c.envelope(kind, on); ok && valid {
			return &leg{b, rank, tag}
		}
		return nil
	}
	return legOf("dest", 0), legOf("source", c.find("ref", "address"))
}

// blocksAt returns a block for each of n peers, from the parameters that start at an address.
func (c call) blocksAt(i, n int) (blocks []check.Block, ok bool) {
	lazy := *lazyBufferArg(c.Args[i], c.Args[i+1], c.Args[i+2]).equal()
	if c.params[i+1].kind != "count" {
		array := func(i int) unsized {
			return unsizedArg(c.Args[i], width(c.Large() || c.params[i].kind == "aint[]"), "")
		}
		if lazy = blocksArg(c.Args[i], array(i+1), array(i+2), c.Args[i+3]); c.params[i+3].kind == "datatype[]" {
			lazy = typedBlocksArg(c.Args[i], array(i+1), array(i+2), array(i+3))
		}
	}
	var all coll.Blocks
	if lazy.inPlace() || lazy.check(&all, n, new([]*datatype.Type)) != nil {
		return nil, false
	}
	for rank := range n {
		blocks = append(blocks, check.Block{Rank: rank, Buffer: all.Block(rank)})
	}
	return blocks, true
}

// collectiveData describes what a collective call moves. It reports false for arguments that the
// call is about to refuse.
func (c call) collectiveData(on *comm.Comm) (d check.Collective, ok bool) {
	root := request.ProcNull
	if i := c.find("in", "root"); i >= 0 {
		var err error
		if root, err = rootArg(c.Args[i], on); err != nil {
			return d, false
		}
		d.Root = rootText(c.Args[i])
	}
	if c.chapter != "coll" {
		return d, true
	}
	if o := objectAt(c, &ops, "op"); o != nil {
		if d.Op = "a user's operation"; o.Predefined() {
			d.Op = o.Name()
		}
		d.Operand, ok = c.operand(on)
		return d, ok || on.Inter()
	}
	n, recv := on.Peers.Size(), c.named("recvbuf")
	switch strings.TrimRight(c.operation, "vw") {
	case "bcast":
		if d.In, ok = c.withRoot(0, root); on.Team.IsRoot(root) {
			d.Out, ok = c.toAll(0, n)
		}
	case "gather":
		d.Out, d.In, ok = c.rooted(on, root, 0, recv)
	case "scatter":
		d.In, d.Out, ok = c.rooted(on, root, recv, 0)
	case "allgather", "alltoall":
		return c.amongAll(on, recv)
	default:
		ok = true
	}
	return d, ok
}

// operand returns the whole vector of a reduction, without an address.
func (c call) operand(on *comm.Comm) (b datatype.Buffer, ok bool) {
	t, err := committedArg(c.Args[3])
	count := c.Args[2]
	if c.params[2].kind != "count" {
		counts := unsizedArg(c.Args[2], width(c.Large()), "")
		if count = 0; counts.check(on.Size()) != nil {
			return b, false
		}
		for _, n := range (integers{counts.addr, on.Size(), counts.width}).values() {
			count += n
		}
	}
	if err != nil || count < 0 || count > t.MaxCount() {
		return b, false
	}
	return datatype.Buffer{Count: count, Type: t}, true
}

func (c call) toAll(buffer, n int) (blocks []check.Block, ok bool) {
	b, ok := c.bufferAt(buffer)
	for rank := 0; ok && rank < n; rank++ {
		blocks = append(blocks, check.Block{Rank: rank, Buffer: b})
	}
	return blocks, ok
}

// withRoot returns the one block that a rank exchanges with the root, if it does.
func (c call) withRoot(buffer, root int) ([]check.Block, bool) {
	if root < 0 {
		return nil, true
	}
	b, ok := c.bufferAt(buffer)
	return []check.Block{{Rank: root, Buffer: b}}, ok
}

// rooted returns the two sides of a gather or a scatter.
func (c call) rooted(on *comm.Comm, root, oneAt, manyAt int) (one, many []check.Block, ok bool) {
	if !on.Team.IsRoot(root) {
		one, ok = c.withRoot(oneAt, root)
		return one, nil, ok
	}
	if many, ok = c.blocksAt(manyAt, on.Peers.Size()); !ok || on.Inter() {
		return nil, many, ok
	}
	if inPlace(addressArg(c.Args[oneAt])) {
		return many[root : root+1], many, true
	}
	one, ok = c.withRoot(oneAt, root)
	return one, many, ok
}

func (c call) amongAll(on *comm.Comm, recv int) (d check.Collective, ok bool) {
	n, gathers := on.Peers.Size(), strings.HasPrefix(c.operation, "allgather")
	switch d.In, ok = c.blocksAt(recv, n); {
	case !ok:
	case !inPlace(addressArg(c.Args[0])) && gathers:
		d.Out, ok = c.toAll(0, n)
	case !inPlace(addressArg(c.Args[0])):
		d.Out, ok = c.blocksAt(0, n)
	case on.Inter():
		ok = false
	case gathers:
		for rank := range n {
			d.Out = append(d.Out, check.Block{Rank: rank, Buffer: d.In[on.Rank].Buffer})
		}
	default:
		d.Out = d.In
	}
	return d, ok
}

// toNeighbors returns what a neighborhood collective sends. A missing neighbor's rank is negative.
func (c call) toNeighbors(on *comm.Comm) (blocks []check.Block, ok bool) {
	if on.Topology == nil {
		return nil, false
	}
	ranks := on.Topology.Destinations
	if strings.Contains(c.operation, "allgather") {
		blocks, ok = c.toAll(0, len(ranks))
	} else {
		blocks, ok = c.blocksAt(0, len(ranks))
	}
	for i := range blocks {
		blocks[i].Rank = ranks[i]
	}
	return blocks, ok
}

// skips is collective.skips for a call that has been described.
func (c call) skips(on *comm.Comm, d check.Collective) bool {
	skips := collective{on, c.form}.skips
	switch c.operation {
	case "bcast", "gather", "scatter", "allgather", "allgatherv", "alltoall":
		blocks := slices.Concat(d.Out, d.In)
		return !on.Inter() && !slices.ContainsFunc(blocks, func(b check.Block) bool { return !skips(b.Buffer) })
	}
	return d.Operand.Type != nil && skips(d.Operand)
}
