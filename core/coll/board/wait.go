package board

import (
	"math/bits"
	"sync/atomic"

	"gompi/core/errs"
	"gompi/internal/mem"
	"gompi/shmem"
)

const (
	// maxLoadsPerStep is how often a spinning rank looks at its flag between two polls for messages.
	maxLoadsPerStep = 32
	// stepsPerCheck is how rarely a rank that is not yet sleepy checks that its wait can still end.
	stepsPerCheck = 4096
	// lockstepSize is the most that a rank posts in a call that is over sooner than a context switch, and
	// lockstepSpins lasts about as long as two context switches.
	lockstepSize, lockstepSpins = 8 << 10, 160
)

// wait returns when a flag in a rank's slot has reached a stamp, or with an error if it never will. Every
// wait on a board comes through here. Messages and nonblocking collectives make progress meanwhile.
func (b *Board) wait(rank int, flag *stamp, wanted stamp) (err error) {
	loop, loads := b.messages.Progress, b.loadsPerStep()
	sleepers, bit, listed := &b.slots[rank].sleepers[b.me/64], uint64(1)<<(b.me%64), false
	for w, steps := b.guard.Waiter(loop, rank), 1; err == nil && !reached(flag, wanted, loads); steps++ {
		if err = w.Step(); err != nil {
			break
		}
		if w.MaySleep() && !listed {
			sleepers.Or(bit)
			listed = true
		}
		if listed || steps%stepsPerCheck == 0 {
			err = b.checkPeer(rank, flag, wanted)
		}
	}
	if listed {
		sleepers.And(^bit)
	}
	return err
}

func (b *Board) loadsPerStep() int {
	return min(max(b.messages.Progress.Policy.Spins, 1), maxLoadsPerStep)
}

func reached(flag *stamp, wanted stamp, loads int) bool {
	for range loads {
		if atomic.LoadUint64(flag) >= wanted {
			return true
		}
	}
	return false
}

// wake wakes the ranks that sleep in a wait for this one. If there are none, it reads one line that is
// already in the cache. It needs no fence, because a waiter's first sleep is short; see package shmem.
func (b *Board) wake() {
	sleepers := &b.slots[b.me].sleepers
	b.count(mem.Of(sleepers), mem.CacheLine, read)
	for word := 0; word*64 < len(b.slots); word++ {
		if set := sleepers[word].Load(); set != 0 {
			b.wakeSlow(word*64, set)
		}
	}
}

func (b *Board) wakeSlow(first int, set uint64) {
	for ; set != 0; set &= set - 1 {
		b.wakeWords[first+bits.TrailingZeros64(set)].Wake()
	}
}

// checkPeer returns an error if a rank will never raise a flag to a stamp. That is so if it has left the call,
// or if it was given another size, and may therefore be waiting for this rank in another algorithm.
func (b *Board) checkPeer(rank int, flag *stamp, wanted stamp) error {
	done := &b.slots[rank].done
	if flag == done {
		return nil // however a call ends, it raises this flag
	}
	left, total := atomic.LoadUint64(done) >= b.first+ended, b.size
	if first := b.cell(rank, 0); b.size != anySize && b.holds(first, 0) {
		total = int(first.header >> totalShift)
	}
	switch {
	case atomic.LoadUint64(flag) >= wanted: // this comes last, since the rank may have gone on and reused that cell
	case total != b.size:
		return b.mismatch(total, rank)
	case left:
		return errGaveUp(rank)
	}
	return nil
}

func errGaveUp(rank int) error {
	return errs.New(errs.NotSame, "rank %d left the collective without doing its part; all ranks' counts and datatypes must agree", rank)
}

// awaitPost waits until a rank's cell holds a post.
func (b *Board) awaitPost(rank, number int, c *cell) error {
	wanted := b.first + stamp(number)
	if b.cpuSharers != nil && b.spinInLockstep(c, number) {
		return nil
	} else if !reached(&c.stamp, wanted, b.loadsPerStep()) { // most waits end here, sooner than one is set up
		if err := b.wait(rank, &c.stamp, wanted); err != nil {
			return err
		}
	}
	if b.holds(c, number) {
		return nil
	}
	return errGaveUp(rank) // the cell holds a post of a later call
}

// awaitDone waits until a rank is done with the posts up to a stamp, and returns how far it has come.
func (b *Board) awaitDone(rank int, wanted stamp) (stamp, error) {
	done := &b.slots[rank].done
	b.count(mem.Of(done), 8, read)
	err := b.wait(rank, done, wanted)
	return atomic.LoadUint64(done), err
}

// spinInLockstep is for ranks that take turns on a CPU, and so normally yield it at once. If all ranks on
// this CPU have made their posts, they all wait for another CPU, and yielding would only pass this one round
// among them. So the rank spins for a moment instead. It reports whether the post has come.
func (b *Board) spinInLockstep(c *cell, number int) bool {
	if !b.mutual || b.posting > lockstepSize {
		return false
	}
	for _, rank := range b.cpuSharers {
		if !b.holds(b.cell(rank, number), number) {
			return false
		}
	}
	for range lockstepSpins {
		if shmem.Relax(); b.holds(c, number) {
			return true
		}
	}
	return false
}
