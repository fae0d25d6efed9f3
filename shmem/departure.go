package shmem

import (
	"errors"
	"iter"
	"slices"

	"golang.org/x/sys/unix"

	"gompi/internal/mem"
)

// The rings between processes of two jobs last until one of the two has exited. The other then has
// them to itself, so it takes them down with no protocol.

// Exited reports whether the process is known to be gone. One that nobody has reaped yet is.
func (a Address) Exited() bool {
	var stat unix.Stat_t
	return errors.Is(unix.Lstat(a.path(), &stat), unix.ENOENT)
}

// SetDone tells other jobs whether the member's exit would now be an orderly one.
func (in *Inbox) SetDone(done bool) { in.controlBlock.done.Store(done) }

// Done returns what a member last passed to SetDone.
func (s *Segment) Done(member int) bool { return s.controlBlock(member).done.Load() }

// Guests yields the rings from processes of other jobs, even those that have carried nothing.
func (in *Inbox) Guests() iter.Seq[*Receiver] {
	return func(yield func(*Receiver) bool) {
		for guest := range in.controlBlock.guests {
			if in.controlBlock.guests[guest].Load() == 0 {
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
	in.controlBlock.doorbells[r.Slot/64].And(^bit)

	if offset := r.control.wideAt.Load(); offset != 0 {
		in.segment.Free(Block{r.wideData, int(offset), int(r.geometry.Wide)})
		in.wide--
	}
	offset := in.controlBlock.guests[r.Slot-in.segment.Members()].Swap(0)
	in.segment.Free(Block{mem.Of(r.control), int(offset), r.geometry.size()})
	r.ring = ring{cell: new(Cell), control: new(control), stamp: r.stamp} // 0 would match the unused cell
}

// Close unmaps a ring that GuestSender made, and leaves the sender Closed.
func (s *Sender) Close() {
	if s.segment == nil {
		return
	}
	if s.area == wideArea {
		mem.Unmap(s.data, int(s.geometry.Wide))
	}
	mem.Unmap(mem.Of(s.control), s.geometry.size())
	*s = Closed()
}
