package binding

import (
	"gompi/capi/abi"
	"gompi/core/api"
	"gompi/core/call"
	"gompi/core/coll"
	"gompi/core/comm"
	"gompi/core/datatype"
	"gompi/core/file"
	"gompi/core/rma"
	"gompi/internal/door"
	"gompi/internal/mem"
)

// A position is that of a parameter, from 1. It is 0 for one that the function does not have.
type position uint8

func (p position) in(f *frame) word { return f.Args[p-1] }

// A layout says where a function's frame has what goes into a call.Record. The generator writes them.
type layout struct {
	comm, window, file, op, root position
	dest, source                 position // a tag follows
	target                       position // in a one-sided operation, the displacement, count and datatype follow
	group, assert, lock          position
	compare, base                position // the size follows the base of MPI_Win_attach
	send, recv                   bufferLayout
	request, requests            position // a handle, or the address of some
	length                       position // the number of requests or of partitions
	message, status              position
	started, probed, made, freed position
	family                       family // of what is made or freed

	// seesOutside marks a function about files, ports or published names. Other processes change those
	// without a message, so a program may poll them.
	seesOutside bool
}

// A bufferLayout has arrays of counts and displacements in a v form, and in a w form also of datatypes.
type bufferLayout struct {
	addr, count, displs, datatype position
	typed                         bool
}

// readArguments fills a record from a frame in which nothing has been checked.
func (l *layout) readArguments(f *frame, c *call.Record) {
	l.readRequests(f, c)
	if c.Refused = !l.readObjects(f, c) || !l.readRanks(f, c) || c.Window != nil && !l.readEpoch(f, c); c.Refused || l.send.addr+l.recv.addr == 0 {
		return
	}
	nSend, nRecv := c.Shape()
	if c.Reduces() {
		l.readOperands(f, c, nSend, nRecv)
	} else {
		c.Refused = !l.readBuffers(f, l.send, &c.Send, nSend, c) || !l.readBuffers(f, l.recv, &c.Recv, nRecv, c) || !c.InPlaceAllowed()
	}
}

// readObjects reports whether the handles are valid.
func (l *layout) readObjects(f *frame, c *call.Record) bool {
	if l.freed != 0 {
		c.Freed = l.family.objectAt(l.freed.in(f))
		c.Comm, _ = c.Freed.(*comm.Comm)
		c.Window, _ = c.Freed.(*rma.Window)
		c.File, _ = c.Freed.(*file.File)
	}
	if l.message != 0 && l.message.in(f) != 0 {
		c.Message = messages.find(handleRef(l.message.in(f)).get())
	}
	return findAt(f, l.comm, &comms, &c.Comm) && findAt(f, l.window, &windows, &c.Window) &&
		findAt(f, l.file, &files, &c.File) && findAt(f, l.op, &ops, &c.Op)
}

func findAt[T any](f *frame, p position, table *objectTable[T], into **T) bool {
	if p != 0 {
		*into = table.find(p.in(f))
	}
	return p == 0 || *into != nil
}

// objectAt returns what the handle at an address names, or nil.
func (f family) objectAt(at word) any {
	if at == 0 {
		return nil
	}
	switch handle := f.ref(at).get(); f {
	case commFamily:
		return objectOrNil(comms.find(handle))
	case groupFamily:
		return objectOrNil(groups.find(handle))
	case datatypeFamily:
		return objectOrNil(datatypes.find(handle))
	case opFamily:
		return objectOrNil(ops.find(handle))
	case windowFamily:
		return objectOrNil(windows.find(handle))
	default:
		return objectOrNil(files.find(handle))
	}
}

func objectOrNil[T any](object *T) any {
	if object == nil {
		return nil
	}
	return object
}

// readRanks reports whether the ranks and tags are valid.
func (l *layout) readRanks(f *frame, c *call.Record) bool {
	var err, tagErr error
	if l.dest != 0 {
		c.To.Rank, err = destArg(l.dest.in(f), c.Comm)
		c.To.Tag, tagErr = tagArg((l.dest + 1).in(f))
	}
	if l.source != 0 && err == nil && tagErr == nil {
		c.From.Rank, err = sourceArg(l.source.in(f), c.Comm)
		c.From.Tag, tagErr = anyTagArg((l.source + 1).in(f))
	}
	if c.Rooted = l.root != 0; c.Rooted {
		c.Root, err = rootArg(l.root.in(f), c.Comm)
	}
	if l.target != 0 {
		c.Target.Rank, err = targetArg(l.target.in(f), c.Window)
	}
	if c.Kind == call.OneSided {
		count, handle := (l.target + 2).in(f), (l.target + 3).in(f)
		if l.recv.addr != 0 && l.recv.count == 0 { // an atomic operation on one item
			count, handle = 1, l.recv.datatype.in(f)
		}
		c.Target.Disp, c.Target.Count, c.Target.Type = (l.target + 1).in(f), count, datatypes.find(handle)
		return err == nil && c.Target.Type != nil
	}
	return err == nil && tagErr == nil
}

// readEpoch reads the arguments that only calls on windows have, and reports whether they are valid.
func (l *layout) readEpoch(f *frame, c *call.Record) bool {
	var err, lockErr error
	if l.assert != 0 {
		c.Assert, err = assertions.arg(l.assert.in(f))
	}
	if l.lock != 0 {
		c.Lock, lockErr = lockTypes.arg(l.lock.in(f))
	}
	if l.compare != 0 {
		c.Compare = mem.Addr(l.compare.in(f))
	}
	if l.base != 0 {
		c.Region = datatype.Bytes(mem.Addr(l.base.in(f)), (l.base + 1).in(f))
	}
	return err == nil && lockErr == nil && findAt(f, l.group, &groups, &c.Group)
}

func (l *layout) readRequests(f *frame, c *call.Record) {
	add := func(handle word) {
		if r := requests.findFast(handle); r != nil {
			c.Requests = door.Append(c.Requests, call.Request{Request: r, ID: handle})
		}
	}
	if l.request != 0 {
		add(l.request.in(f))
	} else if l.requests != 0 && l.requests.in(f) != 0 {
		array := handleArray{mem.Addr(l.requests.in(f)), 1}
		if l.length != 0 {
			array.n = l.length.in(f)
		}
		for i := range array.len() {
			add(array.at(i).get())
		}
	}
}

// readBuffers describes a buffer of n blocks, and reports whether it is valid.
func (l *layout) readBuffers(f *frame, at bufferLayout, into *call.Buffers, n int, c *call.Record) bool {
	if at.addr == 0 || n == 0 {
		return true
	}
	addr, count, handle := at.addr.in(f), 1, at.datatype.in(f)
	if at.count != 0 {
		count = at.count.in(f)
	}
	if c.Kind == call.Partitioned {
		count *= l.length.in(f)
	}
	if into.InPlace = addr == abi.InPlace; into.InPlace {
		return true
	}
	lazy := &api.Blocks{Buffer: lazyBufferArg(addr, count, handle)}
	if at.displs != 0 {
		counts, displs := unsizedArg(count, width(f.Large()), ""), unsizedArg(at.displs.in(f), width(f.Large() || at.typed && c.Kind == call.NeighborAlltoall), "")
		if lazy = blocksArg(addr, counts, displs, handle); at.typed {
			lazy = typedBlocksArg(addr, counts, displs, unsizedArg(handle, narrow, ""))
		}
	}
	var types []*datatype.Type
	if lazy.Check(&into.Blocks, n, &types) != nil {
		into.Blocks = coll.Blocks{}
		return false
	}
	into.N = n
	return true
}

// readOperands describes a reduction. Its addresses may be bad, since some are ignored on some ranks.
func (l *layout) readOperands(f *frame, c *call.Record, nSend, nRecv int) {
	t, err := committedArg(l.send.datatype.in(f))
	count := l.send.count.in(f)
	own := count
	if c.Operation == "reduce_scatter" {
		counts, countsErr := unsizedArg(count, width(f.Large()), "").integers(nSend)
		count, nSend, err = 0, 1, api.FirstError(err, countsErr)
		for i := 0; i < counts.len() && err == nil; i++ {
			count, own = count+counts.at(i).get(), counts.at(c.Comm.Rank).get()
		}
	}
	if err != nil || count < 0 || count > t.MaxCount() {
		c.Refused = !c.Comm.Inter()
		return
	}
	c.Operand, c.Send.InPlace = datatype.Buffer{Count: count, Type: t}, l.send.addr.in(f) == abi.InPlace
	if b, err := (api.Buffer{Addr: dataArg(l.send.addr.in(f)), Count: count * nSend, Type: t}).Check(); err == nil && nSend > 0 && !c.Send.InPlace {
		c.Send.Set(b)
	}
	if b, err := (api.Buffer{Addr: dataArg(l.recv.addr.in(f)), Count: own, Type: t}).Check(); err == nil && nRecv > 0 {
		c.Recv.Set(b)
	}
}

// readResults completes the record of a call that has run.
func (l *layout) readResults(f *frame, c *call.Record) {
	for i := range c.Requests {
		c.Requests[i].Gone = requests.findFast(c.Requests[i].ID) == nil
	}
	switch {
	case c.Err != nil:
	case l.started != 0 && l.started.in(f) != 0:
		c.Started.ID = handleRef(l.started.in(f)).get()
		c.Started.Request = requests.findFast(c.Started.ID)
	case l.probed != 0:
		c.Message = messages.find(handleRef(l.probed.in(f)).get())
	}
	if l.made != 0 && c.Err == nil {
		c.Made = l.family.objectAt(l.made.in(f))
	}
}
