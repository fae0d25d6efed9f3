package file

import (
	"gompi/core/datatype"
	"gompi/core/p2p"
	"gompi/core/request"
	"gompi/internal/mem"
)

// An aggregator holds an image of one stripe at a time. It serves the other ranks one by one,
// starting after its own so that aggregators do not all turn to the same client, and its own
// whenever it would otherwise wait.
type aggregator struct {
	*exchange
	stripe int
	turn   int  // how far after its own the rank is that it serves
	ownDue bool // its own rank has a parcel for the stripe

	image   mem.Addr
	origin  mem.Addr // where offset 0 of the file would be in the image
	covered coverage // by a write
	loaded  bool     // for a read
	limit   int      // the offset at which what was loaded ends

	// The parcel of another rank, and the message of it that is under way.
	listRoom, dataRoom mem.Addr
	list               pieces
	listing, carrying  *request.Request
}

func (a *aggregator) start(x *exchange, carve func(int) mem.Addr) {
	a.exchange = x
	a.listRoom, a.dataRoom, a.image = carve(listSize), carve(x.plan.stripe), carve(x.plan.stripe)
	a.covered.words = mem.Slice[uint64](carve(x.plan.stripe/8), x.plan.stripe/64)
	a.turnTo(x.plan.firstOf(x.file.channel.Rank))
	if p := &x.plan; a.stripe == p.first && p.full && a.direction == Write {
		x.file.disk.reserve(p.high-p.low, p.low)
	}
}

func (a *aggregator) done() bool { return a.stripe >= a.plan.end }

func (a *aggregator) turnTo(stripe int) {
	a.stripe, a.turn, a.loaded = stripe, 1, false
	if a.done() {
		return
	}
	low, high := a.plan.limits(stripe)
	a.ownDue = a.plan.ranks[a.file.channel.Rank].touches(low, high)
	if a.origin = a.image.Add(-low); a.direction == Write {
		a.covered.reset(low)
	}
}

// advance reports whether it did anything.
func (a *aggregator) advance() bool {
	if a.done() {
		return false
	}
	ranks := a.plan.ranks
	switch rank := (a.file.channel.Rank + a.turn) % len(ranks); {
	case a.turn == len(ranks) && !a.ownDue:
		if a.direction == Write {
			a.flush()
		}
		a.turnTo(a.stripe + a.plan.aggregators)
	case a.turn == len(ranks):
		return a.serveOwn()
	case !ranks[rank].touches(a.plan.limits(a.stripe)):
		a.turn++
	default:
		return a.serve(rank) || a.ownDue && a.serveOwn()
	}
	return true
}

func (a *aggregator) serveOwn() bool {
	p := a.client.waiting()
	if p == nil {
		return false
	}
	if a.direction == Write {
		a.place(p.list, p.data)
	} else {
		p.moved = a.fetch(p.list, p.data)
	}
	p.local, a.ownDue = false, p.list.full()
	return true
}

// serve takes the parcel of another rank one message further.
func (a *aggregator) serve(rank int) bool {
	switch {
	case a.carrying != nil:
		if !a.queue.await(a.carrying) {
			return false
		}
		if a.finish(a.carrying); a.direction == Write {
			a.place(a.list, a.dataRoom)
		}
		a.carrying = nil
		a.passed()
	case a.listing != nil:
		if !a.queue.await(a.listing) {
			return false
		}
		a.list, a.listing = listAt(a.listRoom, a.finish(a.listing)/mem.SizeOf[piece]()), nil
		switch {
		case len(a.list) == 0:
			a.passed()
		case a.direction == Write:
			// The client may be an aggregator that is writing, and one should gather while another writes.
			data := datatype.Bytes(a.dataRoom, a.list.bytes())
			a.carrying = &a.file.engine.IrecvFromBusy(&a.file.channel, data, rank, tagWritten).Request
		default:
			a.carrying = a.send(a.dataRoom, a.fetch(a.list, a.dataRoom), rank, tagRead, p2p.Standard)
		}
	default:
		a.listing = a.receive(a.listRoom, listSize, rank, tagList)
	}
	return true
}

// passed moves on to the next rank, unless this one has another parcel for the stripe.
func (a *aggregator) passed() {
	if !a.list.full() {
		a.turn++
	}
}

func (a *aggregator) place(list pieces, src mem.Addr) {
	list.scatter(a.origin, src)
	a.covered.add(list)
}

// flush writes what the clients covered: usually the whole stripe, in one call.
func (a *aggregator) flush() {
	for a.err == nil {
		list := a.covered.next(a.listRoom)
		if len(list) == 0 {
			return
		}
		low, high := list.bounds()
		data := a.origin.Add(low)
		if list.runs() > 1 {
			data = a.dataRoom
			list.gather(data, a.origin, high)
		}
		disk := a.file.disk
		_, err := disk.coherently(Write, low, high, func() (int, error) {
			if list.runs() == 1 { // start has reserved its blocks
				return disk.write(data, high-low, low)
			}
			return disk.writePieces(list, data)
		})
		a.fail(err)
	}
}

// fetch packs the pieces at dst, as far as the file goes, and returns their size.
func (a *aggregator) fetch(list pieces, dst mem.Addr) int {
	if !a.loaded && len(list) > 0 {
		low, high := a.plan.limits(a.stripe)
		low, high = max(low, a.plan.low), min(high, a.plan.high)
		disk := a.file.disk
		n, err := disk.coherently(Read, low, high, func() (int, error) { return disk.read(a.origin.Add(low), high-low, low) })
		a.loaded, a.limit = true, low+n
		a.fail(err)
	}
	return list.gather(dst, a.origin, a.limit)
}
