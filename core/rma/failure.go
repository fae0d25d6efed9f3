package rma

import (
	"gompi/core/fault"
	"gompi/internal/door"
	"gompi/internal/mem"
)

// A window fails as a whole, when a member has failed or its communicator is revoked: the member may have
// died holding a lock, or half way through a put. From then on every wait ends at once, and every
// synchronization returns the error, which the window's guard keeps. So a wait need not pass it on.
//
// The fast paths do not look at the guard. The window takes their way to the other ranks' memory from them.

// waiter starts a wait for something that one member must do, or with fault.Nobody for several.
func (w *Window) waiter(rank int) fault.Waiter {
	return w.channel.Guard.Waiter(w.service.progress, rank)
}

// misuse returns the error of a call that is out of place, unless a failure has left the epochs in disorder.
func (w *Window) misuse(err error) error {
	if failure := w.channel.Guard.Err(); failure != nil {
		return failure
	}
	return err
}

// reviewFailures runs after every failure and revocation.
func (s *Service) reviewFailures() {
	for w := range s.windows {
		guard := w.channel.Guard
		err := guard.Err()
		for rank := range w.members {
			if err != nil || guard.Gone(rank) {
				w.cutOff(&w.members[rank])
			}
		}
	}
	for _, f := range s.fetches {
		if f.unanswered > 0 && f.guard.Err() != nil {
			f.Status.Err = f.guard.Err()
			f.due, f.unanswered = f.due-f.unanswered+1, 0
			f.advance()
		}
	}
}

// cutOff sends every operation on a member down the slow path, and leaves its control words alone from now
// on, since their owner may free them. Their substitute has a lock that is never free.
func (w *Window) cutOff(m *member) {
	m.mappedUnits, w.attentive = 0, true
	if m.control == nil || m == w.self {
		return
	}
	if w.substitute == nil {
		w.substitute = mem.At[control](w.service.reserve(controlSize(len(w.members))))
	}
	m.control = w.substitute
	m.control.lock.holders.Store(-1)
}

// lostMember reports whether a member has died, and if so fails the window. It is for a spin that makes no progress.
func (w *Window) lostMember() bool {
	if !w.service.p2p.Faults.Tolerant {
		return false
	}
	door.Ordinary(w.service.p2p.NoticeExits)
	lost := w.channel.Guard.CheckAll() != nil
	w.attentive = w.attentive || lost
	return lost
}

// quiesce keeps a failed window's memory until no other rank can touch it any more.
func (w *Window) quiesce() {
	if w.channel.Guard.Err() != nil {
		w.channel.Guard.Quiesce()
	}
}
