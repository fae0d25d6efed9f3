package board

import (
	"math"

	"gompi/core/sched"
	"gompi/internal/mem"
	"gompi/shmem"
)

// A stamp orders the posts of a board. It is the number of a call, counted from 1, above the number of a
// post within the call.
type stamp = uint64

const (
	postBits = 28
	// The last two numbers of a call belong to no post. A rank stores them in its done word to say that it will
	// read nothing more in this call, and that it will post nothing more either.
	allRead = 1<<postBits - 2
	ended   = 1<<postBits - 1

	// MaxCalls is how many calls the stamps can tell apart.
	MaxCalls = math.MaxUint64 >> postBits

	// anySize stands for the size of a call in which ranks may give different amounts.
	anySize = -1
)

// A call is the state of the collective that a rank is in.
type call struct {
	first        stamp // that of the call's post 0
	size         int   // the number of bytes that all ranks must agree on, or anySize
	posting      int   // about how many bytes this rank posts in all
	mutual       bool  // no rank can finish before every other has begun
	readersNamed bool  // see readBy
	lent         bool  // other ranks may be using a buffer of the program's
	lost         error // the first block that could not be received whole, which does not stop the call
}

// Usable reports whether the board can serve another call. It cannot once its stamps have run out, or after a
// process has failed or the communicator was revoked; see abandon.
func (b *Board) Usable() bool { return b.first>>postBits < MaxCalls && b.guard.Err() == nil }

// SkipTo sets the number of calls that have been made. All ranks must do so between the same two calls.
func (b *Board) SkipTo(calls uint64) { b.first = calls << postBits }

// begin starts a call, which must be finished with end.
//
// Ranks that disagree on the size may choose different algorithms. So that they notice, a call with an agreed
// size must make its post 0, even an empty one, before it reads any post. See checkPeer.
func (b *Board) begin(size, posting int, mutual bool) {
	b.call = call{first: b.first + 1<<postBits, size: size, posting: posting, mutual: mutual}
	b.exchange.begin(b.me, posting, mutual)
}

// finish tells the other ranks that this one has read all that it needs of the posts up to a number.
func (b *Board) finish(number int) {
	done := &b.slots[b.me].done
	b.count(mem.Of(done), 8, write)
	shmem.StoreRelease(done, b.first+stamp(number))
	b.wake()
}

// end finishes a call, and returns the error that it is given. After an error, any rank that still waits for
// a post of this one's fails too, so all of them return and are in step for the next call.
func (b *Board) end(err error) error {
	if err != nil && b.guard.Err() != nil {
		return b.abandon()
	}
	b.finish(ended)
	switch {
	case err == nil && b.mutual:
		// Every rank has begun this call, so it is done with all earlier ones. A program that only makes
		// such calls therefore never reads another rank's done word.
		b.free = max(b.free, b.first-1)
	case err != nil && b.exchange.paired:
		// The next call writes where the other rank has posted in this one, which it may not have done yet.
		_, _ = b.awaitDone(1-b.me, b.first+ended)
	}
	return err
}

// abandon ends a call that a process failure or a revocation has doomed. The rank does not say that it has left,
// which the others would take for a disagreement on sizes. Their own guards end their waits with the right error.
func (b *Board) abandon() error {
	if b.lent {
		b.guard.Quiesce()
	}
	return b.guard.Err()
}

// mismatch returns the error for a rank that was given another size.
func (b *Board) mismatch(total, rank int) error {
	b.exchange.used = 0 // the two have used different classes, and now agree to swap neither
	return sched.Mismatch(total, b.size, rank)
}
