package board

import "gompi/internal/mem"

const (
	// zones is the number of parts of an area for which a rank remembers the last post.
	zones = 64
	// postedPerNewByte is how many bytes a rank posts for each further byte of its area that it takes into
	// use. The first touch of a page takes as long as some tens of copies of it.
	postedPerNewByte = 32
)

// A space is a rank's private record of which posts occupy its slot.
type space struct {
	cellStamps [cells]stamp // of the last post in each cell
	zoneStamps [zones]stamp // of the last post in each zone of the area
	zoneShift  int          // the logarithm of a zone's size
	next       int          // the offset in the area for the next post
	inUse      int          // how much of the area has been worth its page faults so far

	// These say who may still be reading. By default any rank may read a post, and then all must be done with it before
	// its place is reused. An algorithm on a large tree names its readers instead, with readBy.
	newest     stamp   // of this rank's latest post
	lastForAny stamp   // of its latest post whose readers were not named
	lastFor    []stamp // by rank: the end of the latest call in which that rank was named
	free       stamp   // no rank will read this one's posts up to this stamp any more
}

// reserve returns where to write the data of a post. It waits until that place, and the post's cell, are free.
func (b *Board) reserve(number, size int) (mem.Addr, error) {
	data, now, occupant := mem.Of(&b.cell(b.me, number).inline), b.first+stamp(number), stamp(0)
	if number > 0 || !b.exchange.paired {
		last := &b.cellStamps[b.cellIndex(number)]
		occupant, *last = *last, now
	}
	switch x := &b.exchange; {
	case size <= InlineSize:
	case x.room.Add(size) <= x.roomEnd:
		data, x.room = x.room, x.room.Add(mem.RoundUp(size, mem.CacheLine))
	default:
		data, occupant = b.claimArea(size, now, occupant)
	}
	if occupant > b.free {
		return data, b.awaitReaders(occupant)
	}
	return data, nil
}

// claimArea takes the next size bytes of the area, and raises occupant to the last post that was in them.
// Short calls wrap round early, so that the part of the area that they use stays in the caches.
func (b *Board) claimArea(size int, now, occupant stamp) (mem.Addr, stamp) {
	b.inUse = min(b.inUse+size/postedPerNewByte, b.Area)
	wanted := max(min(b.posting, b.Area)*b.Lap, b.Area/PassesPerArea)
	needed := PassesPerArea * min(max(b.posting, b.Chunk), b.Pass)
	if size = mem.RoundUp(size, mem.CacheLine); b.next+size > min(wanted, max(b.inUse, needed)) {
		b.next = 0
	}
	start := b.next
	b.next += size
	for zone := start >> b.zoneShift; zone<<b.zoneShift < b.next; zone++ {
		// If the previous post ended inside this zone, the whole zone was found free then.
		if zone<<b.zoneShift >= start {
			occupant = max(occupant, b.zoneStamps[zone])
		}
		b.zoneStamps[zone] = now
	}
	return mem.Of(b.slots[b.me]).Add(mem.SizeOf[slot]() + start), occupant
}

// readBy names some ranks as readers of this rank's posts in the current call. Once it has been called, all readers
// of a post must be named before the post is published.
func (b *Board) readBy(ranks ...int) {
	b.readersNamed = true
	for _, rank := range ranks {
		b.lastFor[rank] = b.first + allRead
	}
}

// awaitReaders waits until no rank will read this one's posts up to a stamp any more.
func (b *Board) awaitReaders(wanted stamp) error {
	free := b.newest
	for rank, last := range b.lastFor {
		if last = max(last, b.lastForAny); last <= b.free || rank == b.me {
			continue
		}
		done, err := b.awaitDone(rank, min(wanted, last))
		if err != nil {
			return err
		}
		if done < last {
			free = min(free, done)
		}
	}
	b.free = free
	return nil
}

// awaitReturn waits until the readers have finished with the buffer that this rank has lent them in the current call.
// A reader may go on using the buffer after it has said that it is done with the post that announced it.
func (b *Board) awaitReturn() error {
	b.finish(allRead)
	for rank, last := range b.lastFor {
		if rank != b.me && (last > b.first || !b.readersNamed) {
			if _, err := b.awaitDone(rank, b.first+allRead); err != nil {
				return err
			}
		}
	}
	return nil
}
