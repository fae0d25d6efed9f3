package p2p

import (
	"gompi/core/progress"
	"gompi/internal/door"
)

// In a program with several threads, the receiver of a long rendezvous copies outside the engine lock.
// It cannot release the lock where it matches the RTS, since a packet or a queue is half handled there.
// So the receive waits in stage copying for a job of its own. Nothing else acts on a transfer in that
// stage: it cannot be cancelled, no packet names it, and it fails by itself if its sender is gone.

// deferCopy leaves the rest of accept to a job, if the lock is worth releasing. It reports whether it did.
func (t *Transfer) deferCopy() bool {
	if !progress.WorthUnlocking(t.size) || !t.peer.Local {
		return false
	}
	e := t.endpoint
	t.stage, t.job.Task = copying, (*copyTask)(t)
	e.copying++
	e.Progress.Schedule(&t.job)
	e.Progress.Signal() // this thread may return to the program, while another waits for the sender
	return true
}

// A copyTask is a receive in stage copying.
type copyTask Transfer

// Advance implements progress.Task.
func (c *copyTask) Advance() bool {
	t := (*Transfer)(c)
	e := t.endpoint
	if t.peer.lost != nil {
		t.fail(t.peer.lost)
	} else {
		t.getData()
	}
	e.copying--
	return true
}

// unlock releases the engine lock for work on the receive's buffer, if the receive is in stage copying.
func (t *Transfer) unlock() progress.Unlocked {
	if t.stage != copying {
		return progress.Unlocked{}
	}
	return t.endpoint.Progress.Unlock(t.size)
}

// yieldsLock reports whether a stream of long packets, which are copied under the engine lock, should
// pause for another thread.
func yieldsLock(packetSize int) bool { return packetSize > longPacket && door.Wanted() }
