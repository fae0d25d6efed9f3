package shmem

import (
	"errors"
	"iter"
	"slices"

	"golang.org/x/sys/unix"

	"gompi/internal/mem"
)

// The rings between processes of two jobs last until one of the two has exited. The other is then
// their only user, so it frees them without any protocol.

// Exited reports whether the process is known to be gone. A zombie counts as gone.
func (a Address) Exited() bool {
	var stat unix.Stat_t
	return errors.Is(unix.Lstat(a.path(), &stat), unix.ENOENT)
}

// SetDone tells other jobs whether the member's exit would now be an orderly one.
func (in *Inbox) SetDone(done bool) { in.control.done.Store(done) }

// Done returns what a member last passed to SetDone.
func (s *Segment) Done(member int) bool { return s.controlBlock(member).done.Load() }

// Guests yields the rings from processes of other jobs, even those that have carried nothing.
func (in *Inbox) Guests() iter.Seq[*Receiver] {
	return func(yield func(*Receiver) bool) {
		for guest := range in.control.guests {
			if in.control.guests[guest].Load() == 0 {
				continue
			}
			if r := in.ring(in.segment.Members() + guest); r != nil && !yield(r) {
				return
			}
		}
	}
}

// Dismiss frees the ring and the slot of a guest that has exited. r stays usable, and empty.
func (in *Inbox) Dismiss(r *Receiver) {
	isThis := func(other *Receiver) bool { return other == r }
	in.Watched, in.known = slices.DeleteFunc(in.Watched, isThis), slices.DeleteFunc(in.known, isThis)
	in.rings[r.Slot] = nil
	bit := uint64(1) << (r.Slot % 64)
	in.ringing[r.Slot/64] &^= bit
	in.control.doorbells[r.Slot/64].And(^bit)

	in.Reclaim(r)
	offset := in.control.guests[r.Slot-in.segment.Members()].Swap(0)
	in.segment.Free(Block{mem.Of(r.header), int(offset), r.geometry.size()})
	r.ring = ring{cell: new(Cell), header: new(ringHeader), stamp: r.stamp} // a stamp of 0 would match unusedCell
}

// Close unmaps a ring that GuestSender made, and leaves the sender Closed.
func (s *Sender) Close() {
	if s.segment == nil {
		return
	}
	if s.area == wideArea {
		mem.Unmap(s.data, int(s.geometry.Wide))
	}
	mem.Unmap(mem.Of(s.header), s.geometry.size())
	*s = Closed()
}
